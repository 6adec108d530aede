package io.latchwork.checker.execution;

import io.latchwork.checker.step.Fluke;
import java.util.EnumMap;
import java.util.Map;

/**
 * What may happen to a thread for no reason.
 *
 * @param flukes how often each fluke may happen to each thread
 * @param jumpNanos how far the clock jumps
 */
public record Bounds(Map<Fluke, Integer> flukes, long jumpNanos) {
    public Bounds {
        flukes = new EnumMap<>(flukes);
    }
}
