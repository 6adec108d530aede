package io.latchwork.checker.runtime;

import io.latchwork.checker.step.Operation;

/**
 * The calling thread's view of the time. It moves when the thread reads it, when a timed wait expires, when the thread
 * reads what another wrote at a later time, and in a jump that stands for the thread having been held up.
 */
public final class VirtualTime {
    /** Timeouts from here on, about 36 years, never expire. */
    public static final long FOREVER = 1L << 60;

    /** Not zero, which code tends to use for "no time yet". */
    private static final long START = 1_000_000_000;

    /** A thread that keeps reading the clock finds that it runs ever faster, so that busy deadline loops end. */
    private static final int READS_AT_FULL_PRECISION = 16;

    private static final int MAX_TICK_BITS = 50;

    private VirtualTime() {}

    public static long read() {
        Strand strand = Strand.current();
        int earlierReads = strand.journal.clockReads++;
        if (strand.alone && earlierReads == 0) {
            return START; // a jump before the first reading of all would only move the origin
        }
        long tick = 1L
                << Math.max(
                        0,
                        Math.min(
                                2 * (earlierReads - strand.journal.clockReadsAtWait - READS_AT_FULL_PRECISION),
                                MAX_TICK_BITS));
        return START + strand.ask(Operation.READ_CLOCK, 0, tick);
    }

    /** Reads the time at the start of an interval, where a jump would change nothing. */
    public static long begin() {
        Strand strand = Strand.current();
        strand.journal.clockReads++;
        return START + strand.ask(Operation.START_STOPWATCH, 0, 0);
    }

    /** Stands in for the instruction that compares two longs; see {@link Deadlines}. */
    public static int compare(long a, long b) {
        Strand strand = Strand.current();
        if (strand.journal.clockReads > 0) {
            strand.run.setup().deadlines.noteComparison(Math.abs(a - b));
        }
        return Long.compare(a, b);
    }

    /** Whether a wait this long blocks until nothing else can happen, where it could otherwise expire at any point. */
    static boolean expiresLate(long nanos) {
        return nanos > 0
                && nanos < FOREVER
                && Strand.current().run.setup().manner.lateTimeouts();
    }

    /** Whether such a wait is a request that blocks. */
    static boolean blocks(long nanos) {
        return nanos >= FOREVER || expiresLate(nanos);
    }

    /** A timed wait has lasted this long. */
    public static void expire(long nanos) {
        if (nanos > 0) {
            Strand strand = Strand.current();
            strand.stopBeingAlone();
            strand.tell(Operation.EXPIRE, nanos, null);
        }
    }
}
