package io.latchwork.checker.execution;

import io.latchwork.checker.memory.History;
import io.latchwork.checker.step.Fluke;
import io.latchwork.checker.step.Operation;
import io.latchwork.checker.step.Spawn;
import io.latchwork.checker.step.Step;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where one thread of the present execution has got to. A move replaces it by a changed copy. */
public final class ThreadState {
    public final int id;

    /** Tells it from other threads by who started it and when, whatever the schedule. */
    public final long lineage;

    public final History history;

    /** The step of its parent that started it; null for the scenario's own thread. */
    public final @Nullable Action spawnedBy;

    /** Its accesses in program order. The copies share this list. */
    final List<Action> accesses;

    Step next;

    @Nullable
    Turn turn;

    int movesMade;

    /** How many fruitless turns it had to go on from, because another thread had seen them. */
    int seenTurns;

    /** The virtual time. It never runs behind that of a write that the thread has read. */
    long nanos;

    /** When its present request times out, if timeouts are late. A copy is for the next request, and so has none. */
    long deadline = Long.MAX_VALUE;

    int wakeUpsLeft;
    int weakFailuresLeft;
    int clockJumpsLeft;

    ThreadState(int id, long lineage, History history, @Nullable Action spawnedBy, Step next, List<Action> accesses) {
        this.id = id;
        this.lineage = lineage;
        this.history = history;
        this.spawnedBy = spawnedBy;
        this.next = next;
        this.accesses = accesses;
    }

    ThreadState copy() {
        ThreadState copy = new ThreadState(id, lineage, history, spawnedBy, next, accesses);
        copy.movesMade = movesMade;
        copy.seenTurns = seenTurns;
        copy.nanos = nanos;
        copy.wakeUpsLeft = wakeUpsLeft;
        copy.weakFailuresLeft = weakFailuresLeft;
        copy.clockJumpsLeft = clockJumpsLeft;
        return copy;
    }

    /** What it is about to do. */
    public Step next() {
        return next;
    }

    /** The name that it had when it was started. */
    public String startedAs() {
        return spawnedBy == null ? "main" : ((Spawn) Objects.requireNonNull(spawnedBy.step.detail)).name();
    }

    public boolean hasEnded() {
        return next.operation.kind == Operation.Kind.LAST;
    }

    /** Whether it has gone round a loop for nothing, and waits for a reason to go round again. */
    public boolean isSpinning() {
        return turn != null;
    }

    /** The turn of its loop that came to nothing. */
    public Turn turn() {
        return Objects.requireNonNull(turn);
    }

    /** Whether its request can end by {@link Options#TIMEOUT}. */
    public boolean canTimeOut() {
        return deadline != Long.MAX_VALUE;
    }

    public int movesMade() {
        return movesMade;
    }

    public int fruitlessTurnsSeenByOthers() {
        return seenTurns;
    }

    boolean isDaemon() {
        return spawnedBy != null && spawnedBy.step.expected != 0;
    }

    boolean hasLeft(Fluke fluke) {
        return switch (fluke) {
            case WAKE_UP -> wakeUpsLeft > 0;
            case WEAK_FAILURE -> weakFailuresLeft > 0;
            case CLOCK_JUMP -> clockJumpsLeft > 0;
        };
    }

    void grant(Fluke fluke, int times) {
        switch (fluke) {
            case WAKE_UP -> wakeUpsLeft += times;
            case WEAK_FAILURE -> weakFailuresLeft += times;
            case CLOCK_JUMP -> clockJumpsLeft += times;
        }
    }
}
