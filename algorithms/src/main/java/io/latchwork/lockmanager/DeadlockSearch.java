package io.latchwork.lockmanager;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's deadlock check for one waiter, run with every partition locked. It changes nothing itself.
 *
 * <p>A cycle with a soft edge may go away if that edge's waiter goes before its blocker. The search adds such
 * constraints one at a time, last edge of the cycle first, and backs out of those that lead nowhere. It accepts an
 * arrangement once there is no cycle through the waiter, nor through either end of any constraint, since a new cycle
 * would have to pass through one of them.
 */
final class DeadlockSearch {
    /** Beyond this the waiter becomes a victim, as in PostgreSQL, whose limit is its number of backends. */
    private static final int MOST_CONSTRAINTS = 1024;

    /** A waiter on the path, and how many of its edges have been followed. */
    private static final class Visit {
        final List<Edge> edges;
        int followed;

        Visit(List<Edge> edges) {
            this.edges = edges;
        }
    }

    private final Locker start;
    private final List<Edge> constraints = new ArrayList<>();
    private final Map<SharedLock, ArrayList<Request>> trialQueues = new LinkedHashMap<>();

    DeadlockSearch(Locker start) {
        this.start = start;
    }

    /** Returns the cycle that makes the waiter a victim, or an empty list if {@link #newQueues} leaves none. */
    List<Edge> findDeadlock() {
        List<Edge> cycle = cycleThrough(start);
        return cycle.isEmpty() || breaks(cycle) ? List.of() : cycle;
    }

    /** Returns the queues that must be put in a new order. */
    Map<SharedLock, ArrayList<Request>> newQueues() {
        return trialQueues;
    }

    private boolean breaks(List<Edge> cycle) {
        for (int i = cycle.size() - 1; i >= 0 && constraints.size() < MOST_CONSTRAINTS; i--) {
            if (!cycle.get(i).hard()) {
                constraints.add(cycle.get(i));
                List<Edge> remaining = arrangeQueues() ? cycleToBreakNext() : null;
                if (remaining != null && (remaining.isEmpty() || breaks(remaining))) {
                    return true;
                }
                constraints.remove(constraints.size() - 1);
            }
        }
        return false;
    }

    /** Returns the last cycle found, an empty list if there is none, or null if any has only hard edges. */
    private @Nullable List<Edge> cycleToBreakNext() {
        List<Locker> suspects = new ArrayList<>();
        for (Edge constraint : constraints) {
            suspects.add(constraint.waiter().locker());
            suspects.add(constraint.blocker().locker());
        }
        suspects.add(start);
        List<Edge> last = List.of();
        for (Locker suspect : suspects) {
            List<Edge> cycle = cycleThrough(suspect);
            if (!cycle.isEmpty()) {
                if (!hasSoftEdge(cycle)) {
                    return null;
                }
                last = cycle;
            }
        }
        return last;
    }

    private static boolean hasSoftEdge(List<Edge> cycle) {
        for (Edge edge : cycle) {
            if (!edge.hard()) {
                return true;
            }
        }
        return false;
    }

    /** Searches depth first, on a stack of its own since a path may be as long as there are backends. */
    private List<Edge> cycleThrough(Locker origin) {
        Set<Locker> visited = new HashSet<>();
        List<Visit> path = new ArrayList<>();
        path.add(new Visit(edgesFrom(origin)));
        while (!path.isEmpty()) {
            Visit last = path.get(path.size() - 1);
            if (last.followed == last.edges.size()) {
                path.remove(path.size() - 1);
                continue;
            }
            Locker blocker = last.edges.get(last.followed++).blocker().locker();
            if (blocker == origin) {
                List<Edge> cycle = new ArrayList<>();
                for (Visit visit : path) {
                    cycle.add(visit.edges.get(visit.followed - 1));
                }
                return cycle;
            }
            if (blocker.waiting != null && visited.add(blocker)) {
                path.add(new Visit(edgesFrom(blocker)));
            }
        }
        return List.of();
    }

    private List<Edge> edgesFrom(Locker locker) {
        Request request = Objects.requireNonNull(locker.waiting);
        SharedLock lock = request.hold.lock();
        List<Request> trial = trialQueues.isEmpty() ? null : trialQueues.get(lock);
        List<Request> order = trial != null ? trial : lock.queue();
        return lock.edgesFrom(request.hold, request.mode, order, order.indexOf(request));
    }

    /** Builds a trial queue for each lock that has a constraint, and returns false if they contradict each other. */
    private boolean arrangeQueues() {
        trialQueues.clear();
        for (Edge constraint : constraints) {
            SharedLock lock = constraint.waiter().lock();
            if (!trialQueues.containsKey(lock)) {
                ArrayList<Request> order = new ArrayList<>(lock.queue());
                if (!arrange(order)) {
                    return false;
                }
                trialQueues.put(lock, order);
            }
        }
        return true;
    }

    /** Fills each place, from the back, with the rearmost waiter that need not precede any that is still unplaced. */
    private boolean arrange(List<Request> order) {
        Set<Hold> placed = new HashSet<>();
        for (int place = order.size() - 1; place >= 0; place--) {
            int candidate = place;
            while (candidate >= 0 && mustPrecedeSomeone(order.get(candidate).hold, placed)) {
                candidate--;
            }
            if (candidate < 0) {
                return false;
            }
            Request chosen = order.remove(candidate);
            order.add(place, chosen);
            placed.add(chosen.hold);
        }
        return true;
    }

    private boolean mustPrecedeSomeone(Hold waiter, Set<Hold> placed) {
        for (Edge constraint : constraints) {
            if (constraint.waiter() == waiter && !placed.contains(constraint.blocker())) {
                return true;
            }
        }
        return false;
    }
}
