package io.latchwork.checker.search;

import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The schedules with no preemption, then one, and up to three, searched beside a main search that is taking long. Most
 * bugs need no more, and a depth-first search could take days to come to them. Not thread-safe.
 */
final class ShallowSearch {
    private static final int MAX_PREEMPTIONS = 3;

    /** A search that takes less work than this is over before a shallow one would pay. */
    private static final long HEAD_START = 60_000;

    /** The main search does this much work for each unit done here. */
    private static final int PACE = 4;

    /** Among many small scenarios it seldom wins, and it has to run their Java all over again. */
    private static final int SLOWDOWN = 16;

    private final Contention contention = new Contention();
    private final int lastBound;
    private final int slowdown;
    private @Nullable Job job;
    private Tally tally = new Tally();
    private int bound;
    private long earlierWork;
    private long work;
    private boolean over;
    private @Nullable Finding finding;

    ShallowSearch(Problem problem) {
        lastBound = problem.sample() != null
                ? -1
                : Math.min(MAX_PREEMPTIONS, problem.preemptions().orElse(Integer.MAX_VALUE) - 1);
        over = lastBound < 0;
        slowdown = problem.observer().judgesManyScenarios() ? SLOWDOWN : 1;
    }

    /** How much work the main search is to have done by the time that this one has got to where it is. */
    long due() {
        return slowdown * (HEAD_START + PACE * work);
    }

    boolean isOver() {
        return over;
    }

    @Nullable
    Finding finding() {
        return finding;
    }

    Tally tally() {
        return tally;
    }

    /** The highest bound within which every schedule has been run, or -1. */
    int finishedBound() {
        return bound - 1;
    }

    Job job(Problem problem, Supplier<Execution> execution) {
        if (job == null) {
            job = new Job.Bounded(problem, execution.get(), bound, true, contention);
            tally = new Tally();
        }
        return job;
    }

    /** Takes in what the job has done since it last reported. */
    void record(Job done) {
        if (done.restarted) {
            tally.clear();
            done.restarted = false;
        }
        tally.add(done.fresh);
        done.fresh.clear();
        work = earlierWork + done.search().work();
        if (done.finding != null || tally.overflow() != null) {
            // A limit that only this search runs into is no reason to stop the other.
            finding = done.finding == null || done.finding.stop() instanceof Ending.GaveUp ? null : done.finding;
            over = true;
        } else if (done.over) {
            earlierWork = work;
            job = null;
            over = ++bound > lastBound;
        }
    }
}
