package io.latchwork.cli.run;

import java.time.Duration;

/** The end of a budget. */
public final class Deadline {
    private final long end;

    public Deadline(Duration budget) {
        end = System.nanoTime() + budget.toNanos();
    }

    /** Returns what is left, which is negative once the budget is spent. */
    public Duration left() {
        return Duration.ofNanos(end - System.nanoTime());
    }

    public boolean hasPassed() {
        return left().isNegative();
    }

    /** Returns what is left, or the limit if that is less. */
    public Duration atMost(Duration limit) {
        Duration left = left();
        return left.compareTo(limit) < 0 ? left : limit;
    }

    /** Returns the seconds since a reading of {@link System#nanoTime}, to a tenth. */
    public static double secondsSince(long start) {
        return Math.round((System.nanoTime() - start) / 1e8) / 10.0;
    }
}
