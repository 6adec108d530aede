package io.latchwork.lockmanager;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;

/**
 * PostgreSQL's deadlock check for one waiter, run with every partition locked. It changes nothing itself.
 *
 * <p>A cycle with a soft edge may go away if that edge's waiter goes before its blocker. The search adds such
 * constraints one at a time, last edge of the cycle first, and backs out of those that lead nowhere. It accepts an
 * arrangement once there is no cycle through the waiter, nor through either end of any constraint, since a new cycle
 * would have to pass through one of them.
 *
 * <p>That can take exponential time while the whole table stands still, so past either limit the waiter is the victim.
 */
final class DeadlockSearch {
    private static final int MOST_CONSTRAINTS = 1024;
    private static final long MOST_STEPS = 10_000_000;

    private final Locker start;
    private final List<Edge> constraints = new ArrayList<>();
    private final Map<SharedLock, List<Request>> trialQueues = new LinkedHashMap<>();
    private final WaitGraph graph = new WaitGraph(trialQueues);
    private final Map<Locker, List<Edge>> hardCycles = new HashMap<>();
    private long waitersArranged;

    DeadlockSearch(Locker start) {
        this.start = start;
    }

    /** Returns the cycle that makes the waiter a victim, or an empty list if {@link #newQueues} leaves none. */
    List<Edge> findDeadlock() {
        List<Edge> cycle = graph.cycleThrough(start, false);
        if (cycle.isEmpty()) {
            return cycle;
        }
        List<Edge> hard = hardCycleThrough(start);
        return hard.isEmpty() && !breaks(cycle) ? cycle : hard;
    }

    /** Returns the queues that must be put in a new order. */
    Map<SharedLock, List<Request>> newQueues() {
        return trialQueues;
    }

    private boolean breaks(List<Edge> cycle) {
        for (int i = cycle.size() - 1; i >= 0 && isWithinLimits(); i--) {
            if (isWorthReversing(cycle.get(i))) {
                constraints.add(cycle.get(i));
                if (arrangeQueues()) {
                    List<Edge> remaining = cycleToBreakNext();
                    if (remaining.isEmpty() || breaks(remaining)) {
                        return true;
                    }
                }
                constraints.remove(constraints.size() - 1);
            }
        }
        return false;
    }

    private boolean isWithinLimits() {
        return constraints.size() < MOST_CONSTRAINTS && graph.steps() + waitersArranged < MOST_STEPS;
    }

    /** No order takes a waiter off a hard cycle, so no arrangement that names such a waiter can be accepted. */
    private boolean isWorthReversing(Edge edge) {
        return !edge.hard()
                && hardCycleThrough(edge.waiter().locker()).isEmpty()
                && hardCycleThrough(edge.blocker().locker()).isEmpty();
    }

    private List<Edge> hardCycleThrough(Locker waiter) {
        return hardCycles.computeIfAbsent(waiter, origin -> graph.cycleThrough(origin, true));
    }

    /** PostgreSQL searches from every suspect and keeps the last cycle. Going backwards, that is the first. */
    private List<Edge> cycleToBreakNext() {
        Set<Locker> searched = new HashSet<>();
        List<Edge> cycle = cycleThroughUnless(searched, start);
        for (int i = constraints.size() - 1; i >= 0 && cycle.isEmpty(); i--) {
            cycle = cycleThroughUnless(searched, constraints.get(i).blocker().locker());
            if (cycle.isEmpty()) {
                cycle = cycleThroughUnless(searched, constraints.get(i).waiter().locker());
            }
        }
        return cycle;
    }

    private List<Edge> cycleThroughUnless(Set<Locker> searched, Locker suspect) {
        return searched.add(suspect) ? graph.cycleThrough(suspect, false) : List.of();
    }

    /** Builds a trial queue for each lock that has a constraint, and returns false if they contradict each other. */
    private boolean arrangeQueues() {
        Map<SharedLock, List<Edge>> byLock = new LinkedHashMap<>();
        for (Edge constraint : constraints) {
            byLock.computeIfAbsent(constraint.waiter().lock(), lock -> new ArrayList<>())
                    .add(constraint);
        }
        trialQueues.clear();
        for (Map.Entry<SharedLock, List<Edge>> ofLock : byLock.entrySet()) {
            List<Request> queue = ofLock.getKey().queue();
            List<Request> order = arrange(queue, ofLock.getValue());
            waitersArranged += queue.size() + ofLock.getValue().size();
            if (order.size() < queue.size()) {
                return false;
            }
            trialQueues.put(ofLock.getKey(), order);
        }
        return true;
    }

    /**
     * Fills each place, from the back, with the rearmost waiter that need not precede any that is still unplaced. If
     * there is none, the result is short.
     */
    private static List<Request> arrange(List<Request> queue, List<Edge> constraints) {
        for (int place = 0; place < queue.size(); place++) {
            queue.get(place).placeInSearch = place;
        }
        int[] unplacedToPrecede = new int[queue.size()];
        Map<Hold, List<Integer>> mustComeBefore = new HashMap<>();
        for (Edge constraint : constraints) {
            int place = Objects.requireNonNull(constraint.waiter().locker().waiting).placeInSearch;
            unplacedToPrecede[place]++;
            mustComeBefore
                    .computeIfAbsent(constraint.blocker(), blocker -> new ArrayList<>())
                    .add(place);
        }
        PriorityQueue<Integer> ready = new PriorityQueue<>(Collections.reverseOrder());
        for (int place = queue.size() - 1; place >= 0; place--) {
            if (unplacedToPrecede[place] == 0) {
                ready.add(place);
            }
        }
        List<Request> order = new ArrayList<>();
        while (!ready.isEmpty()) {
            Request chosen = queue.get(ready.remove());
            order.add(chosen);
            for (int place : mustComeBefore.getOrDefault(chosen.hold, List.of())) {
                if (--unplacedToPrecede[place] == 0) {
                    ready.add(place);
                }
            }
        }
        Collections.reverse(order);
        return order;
    }
}
