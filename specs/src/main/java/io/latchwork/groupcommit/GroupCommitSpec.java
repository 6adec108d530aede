package io.latchwork.groupcommit;

import org.jspecify.annotations.NullMarked;

/** A durable prefix that only grows, until the first flush fails. */
@NullMarked
public final class GroupCommitSpec {
    /** For the whole calls below, the first flush that reaches this position fails. */
    public static final int BAD_POSITION = 4;

    /** What a wait for a position is due. */
    public enum Outcome {
        DURABLE,
        FAILED,
        PENDING
    }

    private long durable;
    private boolean failed;

    public GroupCommitSpec() {
        this(0);
    }

    public GroupCommitSpec(long recovered) {
        durable = recovered;
    }

    /** A whole call. Returns what it then saw on the device, of what it had asked for. */
    public String awaitDurable(int position) {
        if (outcome(position) == Outcome.PENDING) {
            if (position < BAD_POSITION) {
                flushReturned(position);
            } else {
                flushThrew();
            }
        }
        return outcome(position) == Outcome.DURABLE ? "durable to " + position : "failed at " + durable;
    }

    /** Giving up and calling again changes nothing. */
    public String awaitDurableAfterTimeout(int position) {
        return awaitDurable(position);
    }

    public long durablePosition() {
        return durable;
    }

    public Outcome outcome(long position) {
        return position <= durable ? Outcome.DURABLE : failed ? Outcome.FAILED : Outcome.PENDING;
    }

    public void flushReturned(long reached) {
        failed |= reached <= durable;
        if (!failed) {
            durable = reached;
        }
    }

    public void flushThrew() {
        failed = true;
    }
}
