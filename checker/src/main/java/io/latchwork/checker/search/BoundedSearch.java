package io.latchwork.checker.search;

import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.Options;
import io.latchwork.checker.execution.Standstill;
import io.latchwork.checker.execution.ThreadState;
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
final class BoundedSearch implements Search {
    /**
     * A move, and the state of the search after it.
     *
     * @param running the thread that has made the last noticeable move
     */
    private record Branch(int thread, int option, int signature, int preemptionsLeft, int running, Fingerprint graph) {}

    /** All the moves at one point. */
    private final class Fork {
        private final List<Branch> branches = new ArrayList<>();
        private final boolean noticeable;
        private int taken = -1;

        Fork(boolean noticeable) {
            this.noticeable = noticeable;
        }

        boolean advance() {
            while (++taken < branches.size()) {
                Branch branch = branches.get(taken);
                if (!noticeable || visited.add(branch.graph.withRunning(branch.thread), branch.preemptionsLeft)) {
                    return true;
                }
            }
            return false;
        }
    }

    private final Execution execution;
    private final long cacheLimit;

    /** Whether a stale value or a fluke counts as a preemption. If not, those alone can take days. */
    private final boolean luckCosts;

    private final Branch beginning;
    private final Contention contention;
    private final Runnable onRestart;
    private final List<Fork> path = new ArrayList<>();
    private VisitedGraphs visited = new VisitedGraphs();
    private boolean begun;
    private long work;

    /** Calls {@code onRestart} whenever what it has returned so far is going to come again. */
    BoundedSearch(
            Problem problem,
            Execution execution,
            int bound,
            boolean luckCosts,
            Contention contention,
            Runnable onRestart) {
        this.luckCosts = luckCosts;
        this.execution = execution;
        this.cacheLimit = problem.cacheLimit();
        this.beginning = new Branch(0, 0, 0, bound, -1, Fingerprint.EMPTY);
        this.contention = contention;
        this.onRestart = onRestart;
        execution.takeBackTo(0);
    }

    @Override
    public long work() {
        return work;
    }

    @Override
    public @Nullable Ending next() {
        if (begun) {
            while (!path.isEmpty() && !path.get(path.size() - 1).advance()) {
                path.remove(path.size() - 1);
            }
            if (path.isEmpty()) {
                return null;
            }
            execution.takeBackTo(path.size() - 1);
            Ending departure = execution.cacheWeight() > cacheLimit ? rebuild() : null;
            if (departure != null) {
                return departure;
            }
            execution.move(present().thread, present().option);
        }
        begun = true;
        Ending ending = null;
        while (ending == null) {
            ending = execution.stop() != null ? execution.stop() : decide();
        }
        return ending;
    }

    /** A guess at the share of the search that is left. */
    double weightLeft() {
        double share = 1;
        double left = 0;
        for (Fork fork : path) {
            share /= fork.branches.size();
            left += share * (fork.branches.size() - fork.taken - 1);
        }
        return left;
    }

    private Branch present() {
        Fork last = path.isEmpty() ? null : path.get(path.size() - 1);
        return last == null ? beginning : last.branches.get(last.taken);
    }

    /** Makes all moves but the last again, with an empty cache. */
    private @Nullable Ending rebuild() {
        execution.forgetEverything();
        for (Fork fork : path) {
            Branch branch = fork.branches.get(fork.taken);
            Ending departure = Script.departureFrom(execution, branch.thread, branch.option, branch.signature);
            if (departure != null || execution.moves().size() == path.size() - 1) {
                return departure;
            }
            execution.move(branch.thread, branch.option);
        }
        return null;
    }

    /** Makes the next move, or returns how the execution ends if there is none to make. */
    private @Nullable Ending decide() {
        Ending livelock = Standstill.spinningTogether(execution);
        if (livelock != null) {
            return livelock;
        }
        List<ThreadState> live = new ArrayList<>();
        ThreadState last = execution.lastToMove();
        for (ThreadState thread : execution.threads()) {
            if (!thread.hasEnded()) {
                live.add(thread == last ? 0 : live.size(), thread);
                if (contention.learnFrom(thread)) {
                    restart();
                    return null;
                }
            }
        }
        work += live.size();
        Fingerprint graph = present().graph;
        if (last != null && last.isSpinning() && last.turn().wasStale()) {
            if (last.turn().leavesNoTrace()) {
                return Ending.REDUNDANT;
            }
            graph = graph.abandon(last);
        }
        Fork fork = unnoticeableFork(live, graph);
        if (fork == null && !Standstill.onlyLuckIsLeft(execution)) {
            fork = openFork(live, graph);
        }
        if (fork == null || fork.branches.isEmpty()) {
            return Standstill.conclude(execution);
        }
        if (!fork.advance()) {
            return Ending.REDUNDANT;
        }
        path.add(fork);
        execution.move(present().thread, present().option);
        return null;
    }

    private void restart() {
        path.clear();
        visited = new VisitedGraphs();
        execution.takeBackTo(0);
        onRestart.run();
    }

    private @Nullable Fork unnoticeableFork(List<ThreadState> live, Fingerprint graph) {
        for (ThreadState thread : live) {
            if (!contention.isNoticeable(thread.next()) && canGoOn(thread)) {
                Fork fork = new Fork(false);
                addBranches(fork, thread, present().preemptionsLeft, graph);
                return fork;
            }
        }
        return null;
    }

    private Fork openFork(List<ThreadState> live, Fingerprint graph) {
        Fork fork = new Fork(true);
        ThreadState current = present().running < 0 ? null : execution.thread(present().running);
        int leftAfterSwitch = present().preemptionsLeft;
        for (ThreadState due : Standstill.dueTimeouts(execution)) {
            fork.branches.add(new Branch(
                    due.id,
                    Options.TIMEOUT,
                    due.next().signature(),
                    leftAfterSwitch,
                    due.id,
                    graph.after(due, Options.TIMEOUT)));
        }
        if (current != null && !current.hasEnded() && !current.isSpinning()) {
            addBranches(fork, current, leftAfterSwitch, graph);
            leftAfterSwitch -= canGoOn(current) ? 1 : 0;
        }
        for (ThreadState thread : live) {
            if (thread != current && !thread.isSpinning() && leftAfterSwitch >= 0) {
                addBranches(fork, thread, leftAfterSwitch, graph);
            }
        }
        return fork;
    }

    private void addBranches(Fork fork, ThreadState thread, int left, Fingerprint graph) {
        int running = fork.noticeable ? thread.id : present().running;
        int signature = thread.next().signature();
        for (int option : execution.options().inScheduleOrder(thread)) {
            int leftAfter = luckCosts && !Options.isStraightforward(thread.next(), option) ? left - 1 : left;
            if (leftAfter >= 0) {
                fork.branches.add(
                        new Branch(thread.id, option, signature, leftAfter, running, graph.after(thread, option)));
            }
        }
    }

    private static boolean canGoOn(ThreadState thread) {
        return thread.isSpinning()
                ? thread.turn().hasNews() || !thread.turn().isErasable()
                : !thread.next().isBlocked();
    }
}
