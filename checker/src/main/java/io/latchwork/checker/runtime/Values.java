package io.latchwork.checker.runtime;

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

    /** The same for an object and its like in any run. The name of a lambda's class is not, so it is left out. */
    static int stableHash(Object object) {
        if (isSelfContained(object)) {
            return object.hashCode();
        }
        return object.getClass().isHidden() ? 0 : object.getClass().getName().hashCode();
    }

    /** NullAway honours any annotation of this name. */
    @interface Contract {
        String value();
    }
}
