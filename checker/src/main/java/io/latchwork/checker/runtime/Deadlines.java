package io.latchwork.checker.runtime;

import io.latchwork.checker.step.Interpreter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;

/**
 * The amounts of time at which the scenario's comparisons change their result. The clock's long jump marks every value
 * that comes from it: two numbers that differ by nearly that much are a time and its deadline, and what is missing from
 * the difference is how long a jump would just reach the deadline. Several workers use this at once.
 */
public final class Deadlines {
    /** The units in which code keeps time, in nanoseconds. */
    private static final long[] UNITS = {1, 1_000, 1_000_000, 1_000_000_000};

    /** More than the few readings of the clock around a deadline take. */
    private static final long MARGIN = 100;

    private static final int MAX_JUMPS = 16;

    private final NavigableSet<Long> jumps = new ConcurrentSkipListSet<>();

    /** Notes a comparison of two numbers this far apart, if one of them may come from a long jump. */
    void noteComparison(long distance) {
        for (long unit : UNITS) {
            long whole = Interpreter.LONG_JUMP / unit;
            long deadline = (whole - distance) * unit;
            if (distance > whole / 2 && distance < whole && deadline > MARGIN) {
                Collections.addAll(jumps, deadline - MARGIN, deadline + MARGIN, deadline + unit + MARGIN);
            }
        }
    }

    /** Jumps that end just before, at and just after each deadline, the shortest first. */
    public List<Long> shorterJumps() {
        List<Long> chosen = new ArrayList<>();
        for (long jump : jumps) {
            if (chosen.size() < MAX_JUMPS && (chosen.isEmpty() || jump - chosen.get(chosen.size() - 1) > MARGIN)) {
                chosen.add(jump);
            }
        }
        return chosen;
    }
}
