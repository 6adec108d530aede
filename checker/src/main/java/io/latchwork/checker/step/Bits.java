package io.latchwork.checker.step;

import io.latchwork.checker.program.ValueType;
import org.jspecify.annotations.Nullable;

/** Every value in a step is 64 bits: those of a primitive, or the name of an object, with 0 for null. */
public final class Bits {
    private Bits() {}

    /** The bits of a boxed primitive of the type. */
    public static long of(ValueType type, @Nullable Object value) {
        return switch (type) {
            case FLOAT -> Float.floatToRawIntBits((float) ValueType.toDouble(value));
            case DOUBLE -> Double.doubleToRawLongBits(ValueType.toDouble(value));
            default -> ValueType.toLong(value);
        };
    }

    /** The boxed primitive of the type that has these bits. */
    public static @Nullable Object box(ValueType type, long bits) {
        return switch (type) {
            case FLOAT -> (Object) Float.intBitsToFloat((int) bits);
            case DOUBLE -> (Object) Double.longBitsToDouble(bits);
            case INT -> (Object) (int) bits;
            default -> type.convert(bits);
        };
    }

    /** Scatters the bits of two numbers into one. */
    public static long mix(long a, long b) {
        long z = (a ^ (a >>> 29)) * 0xD6E8FEB86659FD93L + b + 0x9E3779B97F4A7C15L;
        z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }

    /** A 64-bit hash of a text, for where two texts must not be confused. */
    public static long hash(String text) {
        long hash = text.length();
        for (int i = 0; i < text.length(); i++) {
            hash = (hash ^ text.charAt(i)) * 0x100000001B3L;
        }
        return mix(hash, 0);
    }

    static long add(ValueType type, long a, long b) {
        return switch (type) {
            case BYTE -> (byte) (a + b);
            case CHAR -> (char) (a + b);
            case SHORT -> (short) (a + b);
            case INT -> (int) (a + b);
            case FLOAT -> Float.floatToRawIntBits(Float.intBitsToFloat((int) a) + Float.intBitsToFloat((int) b));
            case DOUBLE -> Double.doubleToRawLongBits(Double.longBitsToDouble(a) + Double.longBitsToDouble(b));
            default -> a + b;
        };
    }
}
