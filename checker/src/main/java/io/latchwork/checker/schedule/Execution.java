package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.ExecutionGraph;
import io.latchwork.checker.program.HandleTable;
import io.latchwork.checker.program.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One run of a scenario. Only one of its threads runs at a time, so nothing here needs a lock. */
public final class Execution {
    public static final int MAX_THREADS = 32;
    public static final int MAX_MOVES = 20_000;
    public static final int MAX_LOOP_TURNS = 5_000_000;

    final Setup setup;
    final ExecutionGraph graph = new ExecutionGraph();
    final Heap heap = new Heap();
    final Statics statics = new Statics();
    final Scheduler scheduler;
    final @Nullable Trace trace;
    private final Carriers carriers;
    private final List<Strand> strands = new ArrayList<>();
    private final List<Move> moves = new ArrayList<>();
    private @Nullable Ending ending;
    private String outcome = "";
    private int threadsCreated;
    long threadIds = 1;
    int loopTurns;

    /** With a trace, it is slower and records every step. */
    public Execution(Setup setup, Carriers carriers, Scheduler scheduler, @Nullable Trace trace) {
        this.setup = setup;
        this.carriers = carriers;
        this.scheduler = scheduler;
        this.trace = trace;
    }

    /** The next execution, on the same carriers. */
    public Execution followedBy(Scheduler nextScheduler) {
        return new Execution(setup, carriers, nextScheduler, null);
    }

    public Program program() {
        return setup.program;
    }

    /** The threads started so far, each at the index of its id. */
    public List<Strand> strands() {
        return strands;
    }

    public List<Move> moves() {
        return moves;
    }

    public int eventCount() {
        return graph.size();
    }

    public Ending ending() {
        return Objects.requireNonNull(ending);
    }

    public boolean isOver() {
        return ending != null;
    }

    public HandleTable handles() {
        return setup.handles;
    }

    public boolean showsOutput() {
        return trace != null && trace.showsOutput;
    }

    /** Numbers the scenario's threads from 0, as the JDK does for their default names. */
    public int nextThreadNumber() {
        return threadsCreated++;
    }

    /**
     * Ends the execution and sets the next one going.
     *
     * @return what the calling thread must throw at once, since it no longer runs alone
     */
    public Error end(Ending how) {
        if (ending == null) {
            ending = how;
            carriers.executionEnded(this);
        }
        return new Abort();
    }

    void begin() {
        Strand main = new Strand(this, graph.addThread(null), carriers.get(0), 0, null, () -> {
            outcome = setup.scenario.call();
        });
        strands.add(main);
        main.carrier.handTo(main);
    }

    void spawn(Strand parent, ThreadControl control, Strand.Body body) {
        if (strands.size() == MAX_THREADS) {
            throw end(new Ending.GaveUp("the scenario starts more than " + MAX_THREADS + " threads"));
        }
        Carrier carrier = carriers.get(strands.size());
        strands.add(new Strand(this, graph.addThread(parent.history), carrier, parent.nextIdentity(), control, body));
    }

    /** Asks the scheduler, and returns the thread that is to move, with its option set. */
    Strand chooseNext() {
        Move move = scheduler.next(this);
        if (move == null) {
            throw end(conclusion());
        }
        Strand next = move.thread() < strands.size() ? strands.get(move.thread()) : null;
        if (next == null || next.hasEnded() || next.request().signature() != move.signature()) {
            throw diverged(next == null ? "a thread was not started" : next.describeRequest());
        }
        moves.add(move);
        if (moves.size() > MAX_MOVES) {
            throw endless(MAX_MOVES + " synchronizing steps");
        }
        next.option = move.option();
        next.movesMade++;
        return next;
    }

    public Error diverged(String detail) {
        return end(new Ending.Diverged("after " + moves.size() + " steps, " + detail));
    }

    Error endless(String limit) {
        return end(new Ending.GaveUp("an execution did not end within " + limit + ", at " + Trace.callerInScenario()
                + "; a loop counts as waiting only if a turn of it changes nothing"));
    }

    /** Whether some thread is left that matters, and none can move. */
    public boolean isStuck() {
        for (Strand strand : strands) {
            if (!strand.hasEnded()
                    && strand.request().kind != Request.Kind.SPIN
                    && !strand.request().isBlocked()) {
                return false;
            }
        }
        return conclusion() instanceof Ending.Stuck;
    }

    private Ending conclusion() {
        List<Strand> waiting =
                strands.stream().filter(strand -> !strand.hasEnded()).toList();
        boolean anyMatters = false;
        for (Strand strand : waiting) {
            if (!isStuck(strand.request(), waiting)) {
                return new Ending.Redundant();
            }
            anyMatters |= !strand.control().isDaemon();
        }
        return anyMatters ? new Ending.Stuck(waiting) : new Ending.Passed(outcome);
    }

    private static boolean isStuck(Request request, List<Strand> waiting) {
        if (request.kind != Request.Kind.SPIN) {
            return request.isBlocked();
        }
        Iteration turn = request.iteration();
        return turn.repeatsForEver() && waiting.stream().noneMatch(other -> turn.mayRelease(other.request()));
    }
}
