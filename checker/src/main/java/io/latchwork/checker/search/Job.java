package io.latchwork.checker.search;

import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.Observer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A search that workers carry on a slice at a time, and what it has come to so far. */
abstract class Job {
    /** The work between two visits to the agenda: little enough to answer it soon, and enough to keep its lock idle. */
    private static final int SLICE = 4_000;

    /** The executions of the present slice. Only the job's worker uses it. */
    final Tally fresh = new Tally();

    // Only the job's worker writes these, and the agenda reads them when that worker checks in.
    @Nullable
    Finding finding;

    boolean over;
    boolean restarted;

    abstract Search search();

    abstract Execution execution();

    /** A guess at the share of the whole search that is left in this job. */
    abstract double weightLeft();

    /** The checker's main loop: choose an execution, have it judged, count it, and stop if it says so. */
    final void runSlice(Observer observer) {
        Search search = search();
        Execution execution = execution();
        long end = search.work() + SLICE;
        while (!over && search.work() < end) {
            Ending ending = search.next();
            if (ending == null) {
                over = true;
                return;
            }
            ending = observer.judge(execution, checkedForDeterminism(ending));
            fresh.count(ending);
            if (ending instanceof Ending.Stop stop) {
                finding = new Finding(stop, Script.of(execution));
                over = true;
            }
        }
    }

    /**
     * An execution that was put together from the cache has never been run as a whole. Running some shows whether the
     * scenario is deterministic, and whether its threads share anything that the cache does not know of.
     */
    private Ending checkedForDeterminism(Ending ending) {
        Ending departure = ending instanceof Ending.Passed ? execution().spotCheck() : null;
        return departure != null ? departure : ending;
    }

    /** A part of the exhaustive search. */
    static final class Exhaustive extends Job {
        private final Execution execution;
        private final ExhaustiveSearch search;

        Exhaustive(Problem problem, Execution execution, Subtree subtree, Consumer<Subtree> giveAway) {
            this.execution = execution;
            this.search = new ExhaustiveSearch(problem, execution, subtree, giveAway);
        }

        @Override
        ExhaustiveSearch search() {
            return search;
        }

        @Override
        Execution execution() {
            return execution;
        }

        @Override
        double weightLeft() {
            return search.weightLeft();
        }
    }

    /** The whole of a random search. */
    static final class Sampled extends Job {
        private final Execution execution;
        private final RandomSearch search;

        Sampled(Problem problem, Execution execution, Sample sample) {
            this.execution = execution;
            this.search = new RandomSearch(problem, execution, sample);
        }

        @Override
        Search search() {
            return search;
        }

        @Override
        Execution execution() {
            return execution;
        }

        @Override
        double weightLeft() {
            return search.weightLeft();
        }
    }

    /** The whole search within a bound on preemptions. */
    static final class Bounded extends Job {
        private final Execution execution;
        private final BoundedSearch search;

        Bounded(Problem problem, Execution execution, int bound, boolean luckCosts, Contention contention) {
            this.execution = execution;
            this.search = new BoundedSearch(problem, execution, bound, luckCosts, contention, () -> {
                fresh.clear();
                restarted = true;
            });
        }

        @Override
        Search search() {
            return search;
        }

        @Override
        Execution execution() {
            return execution;
        }

        @Override
        double weightLeft() {
            return search.weightLeft();
        }
    }
}
