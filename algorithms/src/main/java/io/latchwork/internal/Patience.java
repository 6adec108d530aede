package io.latchwork.internal;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * What, besides a signal, ends a wait.
 *
 * @param interruptible whether an interrupt does; if not, the waiter keeps its flag
 * @param timed whether the deadline does
 * @param deadline a reading of the parker's clock, which may have wrapped
 */
public record Patience(boolean interruptible, boolean timed, long deadline) {
    public static final Patience FOREVER = new Patience(false, false, 0);
    public static final Patience UNTIL_INTERRUPTED = new Patience(true, false, 0);

    /** Returns the patience of a wait that starts now and ends on an interrupt or after {@code nanos}. */
    public static Patience forNanos(long nanos, Parker clock) {
        return new Patience(true, true, clock.nanoTime() + nanos);
    }

    /** Converts a caller's timeout: a negative one is zero, and a huge one is 292 years. */
    public static long nanos(Duration timeout) {
        return Math.max(0, TimeUnit.NANOSECONDS.convert(Objects.requireNonNull(timeout, "timeout")));
    }

    /** Throws if the caller's interrupt flag is set, and clears it. */
    public static void refuseIfInterrupted() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }
}
