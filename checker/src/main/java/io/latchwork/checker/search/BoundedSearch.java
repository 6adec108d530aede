package io.latchwork.checker.search;

import io.latchwork.checker.schedule.Ending;
import io.latchwork.checker.schedule.Execution;
import io.latchwork.checker.schedule.Move;
import io.latchwork.checker.schedule.Options;
import io.latchwork.checker.schedule.Request;
import io.latchwork.checker.schedule.Strand;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every schedule that switches away from a thread that could go on at most so many times, as in CHESS (Musuvathi and
 * Qadeer, PLDI 2007). Volatile accesses take effect in schedule order; weaker ones see whatever RC11 allows.
 *
 * <p>Putting off reads only for races would be unsound here, since the execution that shows a race may lie beyond the
 * bound. The reductions that do hold: a request whose timing nobody can notice is met at once (see
 * {@link Contention}), and a move is skipped if it builds a graph that an earlier schedule built as cheaply.
 */
final class BoundedSearch extends Search<BoundedSearch.Fork> {
    /** A move, the preemptions that are left after it, and the graph that it builds. */
    private record Branch(Move move, int preemptionsLeft, Fingerprint graph) {}

    /** All the moves at one point. */
    final class Fork implements Search.Decision {
        private final List<Branch> branches = new ArrayList<>();
        private final boolean noticeable;
        private int taken = -1;

        Fork(boolean noticeable) {
            this.noticeable = noticeable;
        }

        @Override
        public boolean advance() {
            while (++taken < branches.size()) {
                Branch branch = branches.get(taken);
                if (!noticeable
                        || visited.add(branch.graph.withRunning(branch.move.thread()), branch.preemptionsLeft)) {
                    return true;
                }
            }
            return false;
        }
    }

    private final int bound;
    private final Contention contention;
    private final VisitedGraphs visited = new VisitedGraphs();
    private Fingerprint graph = Fingerprint.EMPTY;
    private int preemptionsLeft;

    /** The thread that made the last noticeable move. */
    private int running;

    BoundedSearch(int bound, Contention contention) {
        this.bound = bound;
        this.contention = contention;
        reset();
    }

    @Override
    public Search<?> restarted() {
        return new BoundedSearch(bound, contention);
    }

    @Override
    void reset() {
        graph = Fingerprint.EMPTY;
        preemptionsLeft = bound;
        running = -1;
    }

    @Override
    public @Nullable Move next(Execution execution) {
        if (depth == path.size() && !extendPath(execution)) {
            return null;
        }
        Fork fork = path.get(depth++);
        Branch branch = fork.branches.get(fork.taken);
        graph = branch.graph;
        preemptionsLeft = branch.preemptionsLeft;
        running = fork.noticeable ? branch.move.thread() : running;
        return branch.move;
    }

    private boolean extendPath(Execution execution) {
        List<Strand> live = new ArrayList<>();
        Strand last = lastToMove(execution);
        for (Strand strand : execution.strands()) {
            if (!strand.hasEnded()) {
                live.add(strand == last ? 0 : live.size(), strand);
                if (contention.learnFrom(strand)) {
                    throw execution.end(new Ending.Restart());
                }
            }
        }
        if (last != null && isSpinning(last) && last.request().iteration().wasStale()) {
            if (last.request().iteration().leavesNoTrace()) {
                throw execution.end(new Ending.Redundant());
            }
            graph = graph.abandon(last);
        }
        Fork fork = unnoticeableFork(live);
        if (fork == null) {
            if (execution.isStuck()) {
                return false; // only flukes and stale values are left, and they rescue nobody
            }
            fork = openFork(live);
        }
        if (!fork.branches.isEmpty() && !fork.advance()) {
            throw execution.end(new Ending.Redundant());
        }
        return !fork.branches.isEmpty() && path.add(fork);
    }

    private @Nullable Fork unnoticeableFork(List<Strand> live) {
        for (Strand strand : live) {
            if (!contention.isNoticeable(strand.request()) && canGoOn(strand)) {
                Fork fork = new Fork(false);
                addBranches(fork, strand, preemptionsLeft);
                return fork;
            }
        }
        return null;
    }

    private Fork openFork(List<Strand> live) {
        Fork fork = new Fork(true);
        Strand current = live.stream()
                .filter(strand -> strand.id() == running)
                .findFirst()
                .orElse(null);
        int leftAfterSwitch = preemptionsLeft;
        if (current != null && !isSpinning(current)) {
            addBranches(fork, current, preemptionsLeft);
            leftAfterSwitch -= canGoOn(current) ? 1 : 0;
        }
        for (Strand strand : live) {
            if (strand != current && !isSpinning(strand) && leftAfterSwitch >= 0) {
                addBranches(fork, strand, leftAfterSwitch);
            }
        }
        return fork;
    }

    private void addBranches(Fork fork, Strand strand, int left) {
        for (int option : Options.inScheduleOrder(strand)) {
            Move move = Move.of(strand, option);
            fork.branches.add(new Branch(move, left, graph.after(strand, move)));
        }
    }

    private static boolean canGoOn(Strand strand) {
        Request request = strand.request();
        return isSpinning(strand)
                ? request.iteration().hasNews() || !request.iteration().isErasable()
                : !request.isBlocked();
    }
}
