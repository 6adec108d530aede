package io.latchwork.checker.search;

import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.step.Interpreter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The workers of one search. Each takes a part from the {@link Ledger}, runs it a slice at a time, and splits it when
 * another has nothing to do. Whoever finds the {@link ShallowSearch} behind its pace runs a slice of that.
 *
 * <p>The two searches are compared by work done, never by time. So of two findings the same one wins on every run,
 * with any number of workers. All shared state is guarded by the team's monitor.
 */
public final class Team implements AutoCloseable {
    /** A search that takes less work than this is over before a second worker would have warmed its cache. */
    private static final long WORK_FOR_ONE = 30_000;

    /**
     * What a search has come to.
     *
     * @param finding the execution that ended it, if one did
     * @param fractionDone a guess
     * @param finishedPreemptions every schedule with up to so many has been run, unless this is negative
     */
    public record Report(@Nullable Finding finding, Tally tally, double fractionDone, int finishedPreemptions) {}

    private final Problem problem;
    private final Set<String> contended = ConcurrentHashMap.newKeySet();
    private final Ledger ledger = new Ledger();
    private final ShallowSearch shallow;
    private final List<Interpreter> interpreters = new ArrayList<>();
    private final CompletableFuture<Report> result = new CompletableFuture<>();
    private @Nullable Execution shallowExecution;
    private boolean shallowIsTaken;
    private int workers;
    private int idleWorkers;

    private Team(Problem problem) {
        this.problem = problem;
        this.shallow = new ShallowSearch(problem);
    }

    public static Team start(Problem problem) {
        Team team = new Team(problem);
        team.add(Subtree.whole());
        team.hire();
        return team;
    }

    /**
     * Waits for the search to be over.
     *
     * @throws ExecutionException if the checker itself failed
     */
    public Report await(long nanos) throws InterruptedException, ExecutionException, TimeoutException {
        return result.get(nanos, TimeUnit.NANOSECONDS);
    }

    /** What has been done so far. It has a finding only if the order of the search has not yet confirmed that one. */
    public synchronized Report progress() {
        Finding finding = ledger.anyFinding() != null ? ledger.anyFinding() : shallow.finding();
        return new Report(finding, ledger.tally(), ledger.fractionDone(), shallow.finishedBound());
    }

    /** The kinds of variable that one started thread has written and another has used. */
    public Set<String> contended() {
        return contended;
    }

    /** Every thread stops at its next step, and ends. */
    @Override
    public synchronized void close() {
        result.cancel(false);
        interpreters.forEach(Interpreter::close);
        notifyAll();
    }

    private synchronized void hire() {
        Thread worker = new Thread(this::work, "latchwork-search-" + workers++);
        worker.setDaemon(true);
        worker.start();
    }

    private void work() {
        try {
            Execution execution = newExecution();
            for (Ledger.Part part = awaitPart(); part != null; part = awaitPart()) {
                Job job = jobFor(part, execution);
                do {
                    runShallowSliceIfDue();
                    job.runSlice(problem.observer());
                } while (checkIn(part, job));
            }
        } catch (InterruptedException | RuntimeException | Error crash) {
            result.completeExceptionally(crash);
        }
    }

    private Job jobFor(Ledger.Part part, Execution execution) {
        if (problem.sample() != null) {
            return new Job.Sampled(problem, execution, problem.sample());
        }
        return problem.preemptions().isPresent()
                ? new Job.Bounded(problem, execution, problem.preemptions().getAsInt(), false, new Contention())
                : new Job.Exhaustive(problem, execution, part.subtree, this::add);
    }

    private synchronized Execution newExecution() {
        Interpreter interpreter = problem.interpreters().get();
        interpreters.add(interpreter);
        if (result.isDone()) {
            interpreter.close();
        }
        return new Execution(interpreter, problem.bounds(), contended);
    }

    private synchronized void add(Subtree subtree) {
        ledger.add(subtree);
        notifyAll();
    }

    /** Returns null once the search is over. */
    private Ledger.@Nullable Part awaitPart() throws InterruptedException {
        while (true) {
            synchronized (this) {
                Ledger.Part part = result.isDone() ? null : ledger.take();
                if (part != null || result.isDone()) {
                    return part;
                }
                if (!isShallowDue()) {
                    idleWorkers++;
                    wait();
                    idleWorkers--;
                }
            }
            runShallowSliceIfDue();
        }
    }

    /** Reports a slice, and returns whether to go on with the job. */
    private synchronized boolean checkIn(Ledger.Part part, Job job) {
        if (ledger.isMoot(part.subtree)) {
            return false;
        }
        ledger.record(part, job);
        concludeIfDecided();
        if (job.over || result.isDone() || ledger.isMoot(part.subtree)) {
            return false;
        }
        if (job instanceof Job.Exhaustive exhaustive && ledger.totalWork() > WORK_FOR_ONE) {
            if (workers < problem.workers()) {
                hire();
            }
            if (idleWorkers > 0) {
                exhaustive.search().split();
            }
        }
        return true;
    }

    private void runShallowSliceIfDue() {
        Job job;
        synchronized (this) {
            if (!isShallowDue()) {
                return;
            }
            shallowIsTaken = true;
            job = shallow.job(problem, () -> {
                shallowExecution = shallowExecution == null ? newExecution() : shallowExecution;
                return shallowExecution;
            });
        }
        job.runSlice(problem.observer());
        synchronized (this) {
            shallow.record(job);
            shallowIsTaken = false;
            concludeIfDecided();
        }
    }

    private boolean isShallowDue() {
        return !shallowIsTaken
                && !shallow.isOver()
                && !result.isDone()
                && shallow.due() < (ledger.isOver() ? ledger.unbrokenWork() : ledger.totalWork());
    }

    private void concludeIfDecided() {
        boolean shallowIsFirst = shallow.due() < ledger.unbrokenWork();
        Finding found = shallow.finding();
        if (found != null && (shallowIsFirst || (ledger.isOver() && ledger.finding() == null))) {
            result.complete(new Report(found, shallow.tally(), 1, shallow.finishedBound()));
        } else if (ledger.isOver() && (ledger.finding() == null || shallow.isOver() || !shallowIsFirst)) {
            result.complete(new Report(ledger.finding(), ledger.tally(), 1, shallow.finishedBound()));
        }
        if (ledger.isOver() || result.isDone()) {
            notifyAll();
        }
    }
}
