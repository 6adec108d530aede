package io.latchwork.waituntilfree;

import org.jspecify.annotations.NullMarked;

/** Work that raises a level: a caller is done once the level is at its goal, and a job runs only if it is not. */
@NullMarked
public final class WaitUntilFreeSpec {
    /** What a caller does when it looks. */
    public enum Next {
        RETURN,
        THROW,
        RUN_JOB,
        WAIT
    }

    private final boolean failureIsFinal;
    private int level;
    private int failures;
    private boolean jobRunning;

    /** Specifies the kind whose first failure is final. */
    public WaitUntilFreeSpec() {
        this(true);
    }

    public WaitUntilFreeSpec(boolean failureIsFinal) {
        this.failureIsFinal = failureIsFinal;
    }

    /** A whole call whose job works. Returns what it saw. */
    public String ensure(int goal) {
        return call(goal, true);
    }

    /** A whole call whose job throws. Returns what it saw. */
    public String ensureByFailingJob(int goal) {
        return call(goal, false);
    }

    /** Giving up and calling again changes nothing. */
    public String ensureAfterTimeout(int goal) {
        return ensure(goal);
    }

    public int level() {
        return level;
    }

    /** Returns how many failures a call that starts now can ignore. */
    public int pastFailures() {
        return failureIsFinal ? 0 : failures;
    }

    public boolean hasFailedSince(int pastFailures) {
        return failures > pastFailures;
    }

    /** Returns what a caller does next. If that is to run its job, the job has started. */
    public Next look(int goal, int pastFailures) {
        if (level >= goal) {
            return Next.RETURN;
        }
        if (hasFailedSince(pastFailures)) {
            return Next.THROW;
        }
        Next next = jobRunning ? Next.WAIT : Next.RUN_JOB;
        jobRunning = true;
        return next;
    }

    public void jobEnded(int goal, boolean worked) {
        jobRunning = false;
        if (worked) {
            level = goal;
        } else {
            failures++;
        }
    }

    /** The work can need doing again, as when a cache is emptied. */
    void undone() {
        level = 0;
    }

    private String call(int goal, boolean works) {
        int found = level;
        Next next = look(goal, pastFailures());
        if (next != Next.RUN_JOB) {
            return next == Next.RETURN ? "done" : "failed";
        }
        jobEnded(goal, works);
        return (works ? "ran from " : "failed from ") + found;
    }
}
