package io.latchwork.testing;

import java.util.List;

/** The values at which a count that is kept in too few bits goes wrong. */
public final class Counts {
    /** Well past 2^16, and still quick to count up to. */
    public static final int MANY = (1 << 16) + 300;

    /** For values that can be jumped to. */
    public static final List<Long> POWERS = List.of(1L << 8, 1L << 16, 1L << 31, 1L << 32, 1L << 48);

    private Counts() {}

    /** Returns whether a count is one at which to make a comparison that is too slow to make at all of them. */
    public static boolean isEdge(int count) {
        return count <= 1 || Math.abs(count - (1 << 8)) <= 1 || Math.abs(count - (1 << 16)) <= 1 || count == MANY;
    }
}
