package io.latchwork.protocol;

import java.util.List;

/** The type of a value. Every value is a number: a thread counts from 1, with 0 for nobody, and a constant is its place. */
public final class Type {
    public static final Type BOOL = new Type("bool", List.of("false", "true"));
    public static final Type INT = new Type("int", List.of());
    public static final Type THREAD = new Type("thread", List.of());

    private final String name;
    private final List<String> constants;

    Type(String name, List<String> constants) {
        this.name = name;
        this.constants = constants;
    }

    public String name() {
        return name;
    }

    /** Returns none for numbers and threads. */
    public List<String> constants() {
        return constants;
    }

    /** Returns the value as the notation writes it. */
    public String show(long value) {
        if (equals(THREAD)) {
            return value == 0 ? "nobody" : "t" + value;
        }
        return equals(INT) ? Long.toString(value) : constants.get((int) value);
    }
}
