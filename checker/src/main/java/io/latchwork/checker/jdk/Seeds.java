package io.latchwork.checker.jdk;

import io.latchwork.checker.runtime.ForeignCalls;
import java.util.UUID;

/** Randomness, which is the same in every execution: each thread draws a fixed sequence of its own. */
public final class Seeds {
    private Seeds() {}

    public static long next() {
        return ForeignCalls.draw();
    }

    @Replaces({"java.lang.Math.random", "java.lang.StrictMath.random"})
    public static double fraction() {
        return (next() >>> 11) * 0x1.0p-53;
    }

    /** With the bits that mark version 4 and its variant. */
    @Replaces("java.util.UUID.randomUUID")
    public static UUID uuid() {
        return new UUID((next() & ~0xF000L) | 0x4000, (next() >>> 2) | Long.MIN_VALUE);
    }
}
