package io.latchwork.protocol;

import java.util.List;

/**
 * A part of the state, with one cell for each combination of its indices.
 *
 * @param indices a local variable's first index is its thread
 */
public record Variable(String name, Kind kind, List<Type> indices, Type type, long initial) {
    /** Who owns it, and for how long. */
    public enum Kind {
        /** Has any value at the start, and keeps it. */
        GIVEN,
        SHARED,
        LOCAL,
        /** Named by {@code let}, and gone when the step ends. */
        SCRATCH
    }
}
