package io.latchwork.conformance;

import io.latchwork.checker.execution.Action;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.ThreadState;
import io.latchwork.checker.memory.Event;
import io.latchwork.checker.step.Variable;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;

/** Puts the accesses that an execution under weak memory made to some fields into one sequence. */
final class Interleaving {
    private Interleaving() {}

    /**
     * Returns an order in which each access follows its causes and each read sees the latest write, or nothing if stale
     * reads leave no such order.
     */
    static Optional<List<Access>> of(Execution execution, Set<String> fields) {
        List<Action> actions = new ArrayList<>();
        for (Action action : execution.actions()) {
            if (action.isAccess() && fields.contains(action.variable().kind)) {
                actions.add(action);
            }
        }
        // For each variable, its accesses in the order that they must have.
        IdentityHashMap<Variable, PriorityQueue<Integer>> ranks = new IdentityHashMap<>();
        for (Action action : actions) {
            ranks.computeIfAbsent(action.variable(), first -> new PriorityQueue<>())
                    .add(rank(action.event()));
        }
        List<Access> order = new ArrayList<>(actions.size());
        while (!actions.isEmpty()) {
            int next = 0;
            while (mustWait(
                    actions, next, ranks.get(actions.get(next).variable()).element())) {
                if (++next == actions.size()) {
                    return Optional.empty();
                }
            }
            Action chosen = actions.remove(next);
            ranks.get(chosen.variable()).remove();
            order.add(access(execution, chosen));
        }
        return Optional.of(order);
    }

    private static boolean mustWait(List<Action> actions, int candidate, int rankDue) {
        Event event = actions.get(candidate).event();
        boolean waits = rank(event) != rankDue;
        // A cause comes earlier in the list, since it was there when the event was added.
        for (int i = 0; i < candidate && !waits; i++) {
            waits = actions.get(i).event().isCauseOf(event);
        }
        return waits;
    }

    /** A variable's writes are in order, and a read stands between the write that it saw and the next. */
    private static int rank(Event event) {
        return event.writes() ? 2 * event.position() : 2 * event.source().position() + 1;
    }

    private static Access access(Execution execution, Action action) {
        Variable variable = action.variable();
        Event event = action.event();
        int maker = 0;
        for (ThreadState thread : execution.threads()) {
            maker = thread.lineage == variable.creator ? thread.id : maker;
        }
        Event found = event.writes() ? variable.location.write(event.position() - 1) : event;
        return new Access(
                action.thread,
                variable.kind,
                variable.holder,
                variable.index,
                maker,
                action.isPlain(),
                event.writes(),
                found.value(),
                event.value());
    }
}
