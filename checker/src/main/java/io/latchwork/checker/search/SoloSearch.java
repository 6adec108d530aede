package io.latchwork.checker.search;

import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import org.jspecify.annotations.Nullable;

/** A whole search on the calling thread, for when there are many small ones, such as the recoveries after a crash. */
public final class SoloSearch {
    private SoloSearch() {}

    /** Searches from an empty cache up to the first execution that fails or cannot be followed; null if there is none. */
    public static @Nullable Finding run(Problem problem, Execution execution) {
        execution.forgetEverything();
        Job job = problem.preemptions().isPresent()
                ? new Job.Bounded(problem, execution, problem.preemptions().getAsInt(), false, new Contention())
                : new Job.Exhaustive(problem, execution, Subtree.whole(), part -> {
                    throw new IllegalStateException("a search of the whole tree has nothing to give away");
                });
        while (!job.over) {
            job.runSlice(problem.observer());
        }
        if (job.finding == null && job.fresh.wasCutShort()) {
            Ending.Stop endless = new Ending.GaveUp("there is no end of executions; bound the preemptions");
            return new Finding(endless, Script.of(execution));
        }
        return job.finding;
    }
}
