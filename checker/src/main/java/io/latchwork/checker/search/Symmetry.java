package io.latchwork.checker.search;

import io.latchwork.checker.execution.Action;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.Options;
import io.latchwork.checker.execution.ThreadState;
import io.latchwork.checker.memory.Event;
import io.latchwork.checker.step.Operation;
import io.latchwork.checker.step.Step;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Threads that the user has declared alike (compare Spore, PLDI 2024). While two of them stand before the same first
 * access, swapping them gives the same graph. So the one that was started first goes first, and the other may then use
 * only the same write or a newer one.
 *
 * <p>This is used only where the swap is seen to hold: the same thread started both, and did nothing in between that
 * could tell them apart.
 */
final class Symmetry {
    /** The thread must let its twin go first. */
    static final int WAIT = Integer.MAX_VALUE;

    private static final Set<Operation> STARTING = EnumSet.of(Operation.NUMBER, Operation.START);

    private final List<Set<String>> alike;

    Symmetry(List<Set<String>> alike) {
        this.alike = alike;
    }

    /** The stamp up to which writes are closed to the thread's request, {@link Options#ALL_WRITES} or {@link #WAIT}. */
    int closedUpTo(Execution execution, ThreadState thread) {
        Step request = thread.next();
        if (alike.isEmpty() || thread.movesMade() != 1 || !request.isAccess() || request.isStore()) {
            return Options.ALL_WRITES;
        }
        for (int id = thread.id - 1; id > 0; id--) {
            ThreadState twin = execution.thread(id);
            if (!areAlike(twin, thread) || !wereStartedTogether(execution, twin, thread)) {
                continue;
            }
            if (twin.movesMade() == 0 || (twin.movesMade() == 1 && isSame(twin.next(), request))) {
                return WAIT;
            }
            for (Action first : execution.actions()) {
                if (first.thread == id && first.event != null && !first.isPlain()) {
                    Event source = first.event.source();
                    if (source != null && isSame(first.step, request)) {
                        return source.stamp() - 1;
                    }
                    break;
                }
            }
        }
        return Options.ALL_WRITES;
    }

    private boolean areAlike(ThreadState a, ThreadState b) {
        return alike.stream().anyMatch(names -> names.contains(a.startedAs()) && names.contains(b.startedAs()));
    }

    /** An interruptible access watches its own thread's flag, and so is never the same as another's. */
    private static boolean isSame(Step a, Step b) {
        return a.operation == b.operation && a.mode == b.mode && a.variable() == b.variable() && a.detail == b.detail;
    }

    private static boolean wereStartedTogether(Execution execution, ThreadState first, ThreadState second) {
        Action firstStart = Objects.requireNonNull(first.spawnedBy);
        Action secondStart = Objects.requireNonNull(second.spawnedBy);
        List<Action> actions = execution.actions();
        return firstStart.thread == secondStart.thread
                && actions.subList(actions.indexOf(firstStart), actions.indexOf(secondStart)).stream()
                        .filter(between -> between.thread == firstStart.thread && !between.isPlain())
                        .allMatch(between -> STARTING.contains(between.step.operation));
    }
}
