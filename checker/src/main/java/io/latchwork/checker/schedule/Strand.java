package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Event;
import io.latchwork.checker.memory.ExecutionGraph.Shape;
import io.latchwork.checker.memory.History;
import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.CheckedClass;
import io.latchwork.checker.program.Names;
import io.latchwork.checker.schedule.Options.Path;
import java.util.EnumMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One thread of the scenario in one execution. Its methods that act are called on its own carrier. */
public final class Strand {
    /** What a thread runs. */
    @FunctionalInterface
    public interface Body {
        void run() throws Throwable;
    }

    /** What {@link #perform} returns when the request did not end in the normal way. */
    public enum Detour {
        FLUKE,
        INTERRUPTED
    }

    final Execution execution;
    final History history;
    final Carrier carrier;
    final Journal journal = new Journal(this);
    private final VirtualTime time = new VirtualTime(this);
    private final ThreadControl control;
    private final Body body;
    private final long lineage;
    private final EnumMap<Request.Fluke, Integer> flukesLeft;
    private @Nullable Request request;
    int option;
    int movesMade;
    int objectsCreated;

    /** The class whose initializer it is running, if that is believed to touch nothing shared. */
    @Nullable
    CheckedClass quietInitializer;

    Strand(
            Execution execution,
            History history,
            Carrier carrier,
            long lineage,
            @Nullable ThreadControl control,
            Body body) {
        this.execution = execution;
        this.history = history;
        this.carrier = carrier;
        this.lineage = lineage;
        this.body = body;
        this.flukesLeft = execution.setup.flukesPerThread.clone();
        this.control = control != null ? control : ThreadControl.ofMainThread();
        this.request = Request.fence("begin", Mode.OPAQUE);
    }

    /** The caller's strand. Unwinds the caller if its execution is over. */
    public static Strand current() {
        if (Thread.currentThread() instanceof Carrier carrier && carrier.strand != null) {
            if (carrier.strand.execution.isOver() || carrier.isDismissed()) {
                throw new Abort();
            }
            return carrier.strand;
        }
        throw new IllegalStateException("checked code ran on a thread that the checker does not schedule");
    }

    public int id() {
        return history.id();
    }

    /** Tells it from other threads by who started it and when, whatever the schedule. */
    public long lineage() {
        return lineage;
    }

    public Execution execution() {
        return execution;
    }

    public History history() {
        return history;
    }

    public ThreadControl control() {
        return control;
    }

    public VirtualTime time() {
        return time;
    }

    public int fruitlessTurnsSeenByOthers() {
        return journal.seenTurns;
    }

    public int movesMade() {
        return movesMade;
    }

    public boolean hasEnded() {
        return request == null;
    }

    /** What it is about to do. */
    public Request request() {
        return Objects.requireNonNull(request);
    }

    /** Announces the request, waits to be scheduled, and returns the value seen, the choice made or a detour. */
    public @Nullable Object perform(Request next) {
        if (quietInitializer != null) {
            return Statics.performQuietly(this, next);
        }
        request = next;
        if (execution.trace != null) {
            execution.trace.announced(this);
        }
        try {
            Strand chosen = execution.chooseNext();
            if (chosen != this) {
                chosen.carrier.handTo(chosen);
                carrier.awaitTurnOf(this);
            }
            return takeOption(next);
        } catch (RuntimeException crash) {
            // Checked code must not get to catch this, nor be blamed for it.
            throw giveUp("the checker failed with " + crash);
        }
    }

    /** Ends the exploration as INCOMPLETE; throw the result. */
    public Error unsupported(String what) {
        return giveUp("unsupported: " + Names.original(what) + ", at " + Trace.callerInScenario());
    }

    /** Says that the thread has changed something that has no cell, so a loop that does this is not waiting. */
    public void noteEffect() {
        journal.effects++;
    }

    /** An initializer that depends on the thread that runs it is not a quiet one. */
    public void noteThatItsIdentityMatters() {
        if (quietInitializer != null) {
            throw Statics.foundSharing(this, quietInitializer);
        }
    }

    Error giveUp(String reason) {
        return execution.end(new Ending.GaveUp(reason));
    }

    boolean hasLeft(Request.Fluke fluke) {
        return flukesLeft.getOrDefault(fluke, 0) > 0;
    }

    void spend(Request.Fluke fluke) {
        flukesLeft.merge(fluke, -1, Integer::sum);
        journal.flukes++;
    }

    /** A number for a new object or thread that does not depend on the schedule. */
    long nextIdentity() {
        long parent =
                quietInitializer == null ? lineage : quietInitializer.name().hashCode();
        return Values.mix(parent, objectsCreated++);
    }

    Origin nextOrigin() {
        return new Origin(quietInitializer == null ? this : null, objectsCreated, quietInitializer, nextIdentity());
    }

    String describeRequest() {
        String what = request == null ? "ends" : "is at " + request.verb;
        return control.name() + " " + what + (request == null || request.cell == null ? "" : " " + request.cell.name());
    }

    void run() {
        execution.scheduler.added(this, execution.graph.addFence(history, Mode.OPAQUE));
        try {
            body.run();
        } catch (Throwable thrown) {
            throw endWith(thrown);
        }
        control.end(this);
        request = null;
        Strand next = execution.chooseNext();
        next.carrier.handTo(next);
    }

    private Error endWith(Throwable thrown) {
        Hooks.caught(thrown);
        String description = Names.original(thrown.toString()); // may run checked code
        return execution.end(new Ending.Thrown(this, thrown, description));
    }

    private @Nullable Object takeOption(Request taken) {
        if (taken.kind == Request.Kind.FENCE) {
            Event fence = execution.graph.addFence(history, taken.mode);
            execution.scheduler.added(this, fence);
            if (execution.trace != null) {
                execution.trace.note(this, taken.verb);
            }
        }
        return taken.cell == null ? (Object) option : access(taken);
    }

    private @Nullable Object access(Request taken) {
        Path path = Options.path(option);
        Cell cell = Options.cell(taken, path);
        int position = Options.position(option);
        Event base = position < cell.writes().size() ? cell.writes().get(position) : null;
        Object answer = base == null ? Rule.Answer.BLOCKED : Options.answer(taken, path, base.value());
        if (base == null || answer == Rule.Answer.BLOCKED) {
            throw execution.diverged(describeRequest() + " and finds other values");
        }
        Shape shape = Options.shape(taken, answer);
        Object left = shape == Shape.READ ? base.value() : answer;
        Event event = execution.graph.addAccess(history, cell, shape, Options.mode(taken, path, shape), base, left);
        execution.scheduler.added(this, event);
        journal.add(cell, base.value(), left, event, event.writes());
        if (execution.trace != null) {
            execution.trace.atomic(this, taken.verb + (path == Path.FLUKE ? " (spurious)" : ""), cell, event);
        }
        Accesses.recorded(this, cell, event.writes(), cell.raceWithPlainAccesses(history, event.writes()));
        if (path == Path.FLUKE) {
            spend(Objects.requireNonNull(taken.fluke));
            return Detour.FLUKE;
        }
        return path == Path.INTERRUPT ? Detour.INTERRUPTED : base.value();
    }
}
