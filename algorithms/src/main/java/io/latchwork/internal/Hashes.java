package io.latchwork.internal;

/** Spreads the hash codes of users' keys, which may be poor. */
public final class Hashes {
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private Hashes() {}

    /** Returns a number below {@code size}. Hash codes that are close together land far apart. */
    public static int index(int hash, int size) {
        return (int) ((Integer.toUnsignedLong(hash * GOLDEN_RATIO) * size) >>> 32);
    }
}
