package io.latchwork.protocol;

import java.util.Arrays;

/** The value of every cell, as an {@link Interpreter} lays them out. It never changes. */
public final class State {
    final long[] cells;
    private final int hash;

    State(long[] cells) {
        this.cells = cells;
        hash = Arrays.hashCode(cells);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof State state && Arrays.equals(cells, state.cells);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
