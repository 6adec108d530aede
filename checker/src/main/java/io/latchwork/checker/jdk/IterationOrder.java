package io.latchwork.checker.jdk;

import io.latchwork.checker.runtime.ForeignCalls;

/**
 * The order of {@code Set.of}, {@code Map.of} and their like. A JVM draws a direction and a starting point once, and all
 * its sets follow them. Here the search chooses each, once in an execution, when it is first needed.
 */
public final class IterationOrder {
    /** What is chosen. */
    private enum SetOrder {
        DIRECTION,
        START
    }

    /** A set has two slots for each element, so this is every starting point of a set of eight. */
    private static final int MAX_STARTS = 16;

    private IterationOrder() {}

    public static boolean isReversed() {
        return ForeignCalls.chooseOnce(SetOrder.DIRECTION, 2, option -> option) != 0;
    }

    /** The starting point is a fraction of 32 bits. The options are spread over the first table that asks. */
    public static long saltTimes(long slots) {
        int starts = (int) Math.min(slots, MAX_STARTS);
        return slots == 0
                ? 0
                : slots * ForeignCalls.chooseOnce(SetOrder.START, starts, option -> ((2L * option + 1) << 31) / starts);
    }
}
