package io.latchwork.checker.program;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a variable holds. The checker keeps every value boxed, in the box of its variable's type. */
public enum ValueType {
    BOOLEAN,
    BYTE,
    CHAR,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    REFERENCE;

    /** The type whose descriptor begins with this character. */
    public static ValueType of(char descriptor) {
        int index = "ZBCSIJFD".indexOf(descriptor);
        return index < 0 ? REFERENCE : values()[index];
    }

    public static ValueType ofElements(Object array) {
        return array instanceof Object[]
                ? REFERENCE
                : of(array.getClass().getName().charAt(1));
    }

    /** Its size in an array, with references compressed as most JVMs have them. */
    public int bytes() {
        return switch (this) {
            case BOOLEAN, BYTE -> Byte.BYTES;
            case CHAR, SHORT -> Short.BYTES;
            case INT, FLOAT, REFERENCE -> Integer.BYTES;
            case LONG, DOUBLE -> Long.BYTES;
        };
    }

    public @Nullable Object zero() {
        return this == REFERENCE ? null : convert(0);
    }

    /** Converts as the JVM would, to which a boolean is an int. */
    public @Nullable Object convert(@Nullable Object value) {
        return switch (this) {
            case REFERENCE -> value;
            case BOOLEAN -> value instanceof Boolean ? value : (Object) ((toLong(value) & 1) != 0);
            case BYTE -> (byte) toLong(value);
            case CHAR -> (char) toLong(value);
            case SHORT -> (short) toLong(value);
            case INT -> value instanceof Integer ? value : (Object) (int) toLong(value);
            case LONG -> value instanceof Long ? value : (Object) toLong(value);
            case FLOAT -> (float) toDouble(value);
            case DOUBLE -> toDouble(value);
        };
    }

    /** Compares as a compare-and-set does. */
    public boolean same(@Nullable Object a, @Nullable Object b) {
        return a == b || (this != REFERENCE && Objects.equals(a, b));
    }

    public static long toLong(@Nullable Object value) {
        if (value instanceof Number number) {
            return number.longValue();
        }
        if (value instanceof Character character) {
            return character;
        }
        return (Boolean) Objects.requireNonNull(value) ? 1 : 0;
    }

    public static double toDouble(@Nullable Object value) {
        return value instanceof Number number ? number.doubleValue() : (double) toLong(value);
    }
}
