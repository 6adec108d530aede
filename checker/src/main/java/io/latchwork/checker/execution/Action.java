package io.latchwork.checker.execution;

import io.latchwork.checker.memory.Event;
import io.latchwork.checker.step.Operation;
import io.latchwork.checker.step.Step;
import io.latchwork.checker.step.Variable;
import io.latchwork.checker.step.Way;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A step as it was taken in the present execution. */
public final class Action {
    public final int thread;
    public final Step step;
    public final Way way;

    /** Null if it left nothing in the graph. */
    public final @Nullable Event event;

    /** The value that the access found. */
    final long before;

    /** The access to the same variable that was made before this one. */
    final @Nullable Action previous;

    /** How often the variable has been accessed by another thread than the last. */
    final int handovers;

    // The started threads that have used and written the variable so far, as bits by id.
    private final int users;
    private final int writers;

    Action(int thread, Step step, Way way, @Nullable Event event, long before, @Nullable Action previous) {
        this.thread = thread;
        this.step = step;
        this.way = way;
        this.event = event;
        this.before = before;
        this.previous = previous;
        int self = (1 << thread) & ~1;
        users = self | (previous == null ? 0 : previous.users);
        writers = (writes() ? self : 0) | (previous == null ? 0 : previous.writers);
        handovers = previous == null ? 0 : previous.handovers + (previous.thread == thread ? 0 : 1);
    }

    public boolean isAccess() {
        return event != null && step.hasVariable();
    }

    public Variable variable() {
        return step.variable(way);
    }

    public Event event() {
        return Objects.requireNonNull(event);
    }

    public boolean writes() {
        return event != null && event.writes();
    }

    public boolean isPlain() {
        return step.operation.kind == Operation.Kind.INSTANT;
    }

    /** The value that the access left. */
    long after() {
        return event().value();
    }

    boolean changes() {
        return before != after();
    }

    /** Whether, by now, one started thread has used what another one wrote. */
    boolean isContended() {
        return writers != 0 && Integer.bitCount(users) > 1;
    }
}
