package io.latchwork.checker.search;

import io.latchwork.checker.schedule.Execution;
import io.latchwork.checker.schedule.Move;
import io.latchwork.checker.schedule.Request;
import io.latchwork.checker.schedule.Scheduler;
import io.latchwork.checker.schedule.Strand;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A depth-first walk of a tree of decisions. It keeps only the path to the present execution, and reaches the next by
 * running the scenario again along that path as far as the last decision with something left to try.
 *
 * @param <D> what a decision is
 */
public abstract class Search<D extends Search.Decision> implements Scheduler {
    /** A node of the tree. */
    interface Decision {
        /** Moves on to the next alternative, if there is one. */
        boolean advance();
    }

    final List<D> path = new ArrayList<>();

    /** How many decisions the present execution has made. */
    int depth;

    private int replayed;

    Search() {}

    /** Every execution, one for each execution graph. */
    public static Search<?> exhaustive() {
        return new ExhaustiveSearch();
    }

    /** Every execution with at most so many preemptions. */
    public static Search<?> bounded(int preemptions) {
        return new BoundedSearch(preemptions, new Contention());
    }

    /** Whether the execution that has just ended made all the decisions that it was meant to make again. */
    public final boolean followedItsPath() {
        return depth >= replayed;
    }

    /** Gets ready for the next execution, and returns false if there is none. */
    public final boolean advance() {
        while (!path.isEmpty() && !path.get(path.size() - 1).advance()) {
            path.remove(path.size() - 1);
        }
        depth = 0;
        replayed = path.size();
        reset();
        return !path.isEmpty();
    }

    /** A search like this one from the beginning, for when an execution has asked for a restart. */
    public abstract Search<?> restarted();

    /** Forgets what belonged to the last execution. */
    abstract void reset();

    /** Whether the last decision was made in the same way by an earlier execution. */
    final boolean isRetracing() {
        return depth < replayed;
    }

    static boolean isSpinning(Strand strand) {
        return strand.request().kind() == Request.Kind.SPIN;
    }

    static @Nullable Strand lastToMove(Execution execution) {
        List<Move> moves = execution.moves();
        Strand last = execution
                .strands()
                .get(moves.isEmpty() ? 0 : moves.get(moves.size() - 1).thread());
        return last.hasEnded() ? null : last;
    }
}
