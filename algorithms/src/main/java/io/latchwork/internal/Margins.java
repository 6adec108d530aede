package io.latchwork.internal;

import org.jspecify.annotations.Nullable;

/**
 * Arrays with an unused margin at each end, so that their elements share no cache line with any other object, wherever
 * the collector moves them. A margin is at least 128 bytes, since processors fetch lines in pairs.
 */
public final class Margins {
    /** The index of the first usable element. */
    public static final int LONGS = 16;

    public static final int INTS = 32;
    public static final int REFERENCES = 32;

    private Margins() {}

    public static long[] longs(int length) {
        return new long[length + 2 * LONGS];
    }

    public static int[] ints(int length) {
        return new int[length + 2 * INTS];
    }

    public static @Nullable Object[] references(int length) {
        return new Object[length + 2 * REFERENCES];
    }
}
