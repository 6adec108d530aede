package io.latchwork.checker.schedule;

import org.jspecify.annotations.Nullable;

/** Facts about values that hold without running any checked code. */
public final class Values {
    private Values() {}

    /** Whether it is a string or a boxed primitive, whose {@code equals} and {@code hashCode} are safe to call. */
    @Contract("null -> false")
    public static boolean isSelfContained(@Nullable Object value) {
        return value instanceof Integer
                || value instanceof Long
                || value instanceof Boolean
                || value instanceof String
                || value instanceof Character
                || value instanceof Byte
                || value instanceof Short
                || value instanceof Double
                || value instanceof Float;
    }

    /** Scatters the bits of two numbers into one. */
    public static long mix(long a, long b) {
        long z = (a ^ (a >>> 29)) * 0xD6E8FEB86659FD93L + b + 0x9E3779B97F4A7C15L;
        z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }

    /** NullAway honours any annotation of this name. */
    @interface Contract {
        String value();
    }
}
