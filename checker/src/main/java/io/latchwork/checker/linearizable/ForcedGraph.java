package io.latchwork.checker.linearizable;

import io.latchwork.checker.execution.Action;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.ThreadState;
import io.latchwork.checker.memory.Event;
import io.latchwork.checker.memory.ExecutionGraph;
import io.latchwork.checker.memory.ExecutionGraph.Shape;
import io.latchwork.checker.memory.History;
import io.latchwork.checker.memory.Location;
import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.step.Operation;
import io.latchwork.checker.step.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds an execution's graph again, with the accesses by which a client would force some calls to come before others:
 * a release store after the one, and an acquire load that sees it before the other. Every read keeps its write, and
 * the writes keep their order, so the memory model's own axioms say whether that client could have had this execution.
 */
final class ForcedGraph {
    private final Execution execution;
    private final List<Orders.Forced> pairs;
    private final ExecutionGraph graph = new ExecutionGraph();
    private final Map<Integer, History> threads = new HashMap<>();
    private final Map<Variable, Location> locations = new HashMap<>();
    private final Map<Event, Event> copies = new HashMap<>();
    private final Map<Action, Location> signals = new HashMap<>();

    private ForcedGraph(Execution execution, List<Orders.Forced> pairs) {
        this.execution = execution;
        this.pairs = pairs;
        threads.put(0, graph.addThread(null));
    }

    static boolean isConsistent(Execution execution, List<Orders.Forced> pairs) {
        return new ForcedGraph(execution, pairs).build() != null;
    }

    /** The actions in an order that keeps the pairs, which must be consistent. */
    static List<Action> inOrder(Execution execution, List<Orders.Forced> pairs) {
        return Objects.requireNonNull(new ForcedGraph(execution, pairs).build());
    }

    /** Whether it is an access that coherence orders with the others to its variable. */
    static boolean isCoherent(Action action) {
        return action.isAccess() && action.event().mode() != Mode.PLAIN;
    }

    /** Null if an axiom is broken, or if the actions that are left all wait for each other. */
    private @Nullable List<Action> build() {
        List<Action> added = new ArrayList<>();
        List<Action> left = execution.actions();
        while (!left.isEmpty()) {
            List<Action> later = new ArrayList<>();
            long waitingThreads = 0;
            for (Action action : left) {
                if ((waitingThreads & 1L << action.thread) != 0 || !isReady(action)) {
                    waitingThreads |= 1L << action.thread;
                    later.add(action);
                } else if (add(action, Objects.requireNonNull(threads.get(action.thread)))) {
                    added.add(action);
                } else {
                    return null;
                }
            }
            if (later.size() == left.size()) {
                return null;
            }
            left = later;
        }
        return added;
    }

    private boolean isReady(Action action) {
        for (Orders.Forced pair : pairs) {
            if (pair.second().begin() == action
                    && !signals.containsKey(pair.first().returned())) {
                return false;
            }
        }
        Event source = action.isAccess() ? action.event().source() : null;
        return threads.containsKey(action.thread)
                && (source == null || source.thread() < 0 || copies.containsKey(source));
    }

    /** Returns false if the graph would not be consistent. */
    private boolean add(Action action, History thread) {
        if (action.isAccess()) {
            return addAccess(action, thread);
        }
        if (action.step.operation == Operation.FENCE) {
            graph.addFence(thread, action.event().mode());
        }
        for (ThreadState started : execution.threads()) {
            if (started.spawnedBy == action) {
                threads.put(started.id, graph.addThread(thread));
            }
        }
        for (Orders.Forced pair : pairs) {
            if (pair.first().end() == action && !signals.containsKey(action)) {
                Location signal = new Location(0);
                graph.addAccess(thread, signal, Shape.WRITE, Mode.RELEASE, signal.latest(), 1, 0);
                signals.put(action, signal);
            } else if (pair.second().begin() == action) {
                Location signal =
                        Objects.requireNonNull(signals.get(pair.first().returned()));
                graph.addAccess(thread, signal, Shape.READ, Mode.ACQUIRE, signal.latest(), 1, 0);
            }
        }
        return true;
    }

    private boolean addAccess(Action action, History thread) {
        Event event = action.event();
        Location location = locations.computeIfAbsent(action.variable(), variable -> new Location(0));
        if (event.mode() == Mode.PLAIN) { // happens-before orders it already, or it would have been a race
            copies.put(event, graph.addPlain(thread, location, event.writes(), event.value()));
            return true;
        }
        Event source = event.source();
        Shape shape = source == null ? Shape.WRITE : event.writes() ? Shape.UPDATE : Shape.READ;
        Event base = location.write(0);
        for (int position = source == null ? event.position() - 1 : source.position(); position > 0; position--) {
            Event copy = copies.get(action.variable().location.write(position));
            if (copy != null) {
                base = copy;
                break;
            }
        }
        boolean isRacyRead = event.mode() == Mode.RACY && shape == Shape.READ;
        boolean isVisible = isRacyRead
                ? base.position() >= location.oldestVisibleToRacyRead(thread)
                        && !location.isHidden(base.position(), thread)
                : base.position() >= location.oldestVisible(thread, shape == Shape.WRITE);
        if (!isVisible || !graph.allows(thread, location, shape, event.mode(), base)) {
            return false;
        }
        copies.put(event, graph.addAccess(thread, location, shape, event.mode(), base, event.value(), 0));
        return true;
    }
}
