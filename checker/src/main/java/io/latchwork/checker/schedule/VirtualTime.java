package io.latchwork.checker.schedule;

/**
 * One thread's view of the time. It moves when the thread reads it, when a timed wait expires, when the thread learns
 * of a later time through happens-before, and in a jump that stands for the thread having been held up.
 */
public final class VirtualTime {
    /** Timeouts from here on, about 36 years, never expire. */
    public static final long FOREVER = 1L << 60;

    /** Not zero, which code tends to use for "no time yet". */
    private static final long START = 1_000_000_000;

    /** About ten hours. */
    private static final long JUMP = 1L << 45;

    /** A second, then 18 minutes, 13 days and a year. */
    private static final long[] LEAPS = {1L << 30, 1L << 40, 1L << 50, 1L << 55};

    /** A thread that keeps reading the clock finds that it runs ever faster, so that busy deadline loops end. */
    private static final int READS_AT_FULL_PRECISION = 16;

    private static final int MAX_TICK_BITS = 50;

    private final Strand strand;
    private long latestDeadline;
    private int leaps;

    VirtualTime(Strand strand) {
        this.strand = strand;
    }

    public long read() {
        if (strand.quietInitializer == null) {
            int earlierReads = strand.journal.clockReads++;
            if (earlierReads > 0 && strand.hasLeft(Request.Fluke.CLOCK_JUMP) && jumps()) {
                strand.spend(Request.Fluke.CLOCK_JUMP);
                pass(Math.max(JUMP, latestDeadline - strand.history.nanos()), "the clock jumps ahead");
            }
            advance(1L << Math.max(0, Math.min(2 * (earlierReads - READS_AT_FULL_PRECISION), MAX_TICK_BITS)));
        }
        return START + strand.history.nanos();
    }

    /** Reads the time at the start of an interval, where a jump would change nothing. */
    public long begin() {
        strand.journal.clockReads++;
        return START + strand.history.nanos();
    }

    void beginWait(long nanos) {
        latestDeadline = Math.max(latestDeadline, strand.history.nanos() + nanos);
    }

    void expire(long nanos) {
        if (nanos > 0) {
            pass(nanos, "the timed wait expires");
        }
    }

    /** Lets much time pass for a loop that does nothing but watch the clock. False once that has been tried enough. */
    boolean leap() {
        if (leaps == LEAPS.length) {
            return false;
        }
        advance(LEAPS[leaps++]);
        return true;
    }

    private boolean jumps() {
        return strand.perform(Request.choice("read the clock", 2)) instanceof Integer choice && choice == 1;
    }

    private void pass(long nanos, String why) {
        advance(nanos);
        if (strand.execution.trace != null) {
            strand.execution.trace.note(strand, why);
        }
    }

    private void advance(long nanos) {
        if (strand.history.nanos() > 4 * FOREVER) {
            throw strand.giveUp("more than a century of virtual time has passed, at " + Trace.callerInScenario());
        }
        strand.history.advanceTimeTo(strand.history.nanos() + nanos);
    }
}
