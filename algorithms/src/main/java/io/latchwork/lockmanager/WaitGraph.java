package io.latchwork.lockmanager;

import io.latchwork.LockMode;
import io.latchwork.internal.Modes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds cycles of waits, with every partition locked. A search goes depth first, to holders before the queue, and finds
 * the cycle that PostgreSQL's does. It takes time in proportion to the holders and waiters that it meets.
 */
final class WaitGraph {
    /**
     * How far the blockers of one mode on one lock have been followed. Its waiters share it, since whoever one of them
     * has passed is visited already. Otherwise a queue of n would cost n squared.
     */
    private static final class Cursor {
        final List<Request> queue;

        @Nullable
        Hold holder;

        int place;

        Cursor(SharedLock lock, List<Request> queue) {
            this.queue = queue;
            holder = lock.oldest();
            for (int i = 0; i < queue.size(); i++) {
                queue.get(i).placeInSearch = i;
            }
        }
    }

    private final Map<SharedLock, List<Request>> trialQueues;
    private long steps;

    /** The map, which may change between searches, has the queues to use in place of the real ones. */
    WaitGraph(Map<SharedLock, List<Request>> trialQueues) {
        this.trialQueues = trialQueues;
    }

    /** Returns how many holders and waiters all searches have looked at. */
    long steps() {
        return steps;
    }

    /** Returns a cycle that starts at this waiter, or an empty list. The path is on the heap, since it can be long. */
    List<Edge> cycleThrough(Locker origin, boolean hardOnly) {
        Map<SharedLock, @Nullable Cursor[]> cursors = new HashMap<>();
        Set<Locker> visited = new HashSet<>();
        List<Edge> path = new ArrayList<>();
        Request first = Objects.requireNonNull(origin.waiting);
        // Not shared, because it passes over the origin's own hold, which the others are looking for.
        Cursor ownCursor = newCursor(first.hold.lock());
        while (true) {
            Request waiter = path.isEmpty()
                    ? first
                    : Objects.requireNonNull(path.get(path.size() - 1).blocker().locker().waiting);
            Edge edge = nextEdge(waiter, waiter == first ? ownCursor : sharedCursor(cursors, waiter), hardOnly);
            if (edge == null) {
                if (path.isEmpty()) {
                    return path;
                }
                path.remove(path.size() - 1);
                continue;
            }
            Locker blocker = edge.blocker().locker();
            if (blocker == origin) {
                path.add(edge);
                return path;
            }
            if (blocker.waiting != null && visited.add(blocker)) {
                path.add(edge);
            }
        }
    }

    private @Nullable Edge nextEdge(Request waiter, Cursor cursor, boolean hardOnly) {
        LockMode mode = waiter.mode;
        for (Hold holder = cursor.holder; holder != null; holder = cursor.holder) {
            steps++;
            cursor.holder = holder.newer;
            if (holder != waiter.hold && Modes.conflict(mode, holder.modes)) {
                return new Edge(waiter.hold, mode, holder, true);
            }
        }
        while (!hardOnly && cursor.place < waiter.placeInSearch) {
            Request ahead = cursor.queue.get(cursor.place++);
            if (Modes.conflict(mode, Modes.of(ahead.mode)) && !Modes.conflict(mode, ahead.hold.modes)) {
                return new Edge(waiter.hold, mode, ahead.hold, false);
            }
        }
        return null;
    }

    private Cursor sharedCursor(Map<SharedLock, @Nullable Cursor[]> cursors, Request waiter) {
        SharedLock lock = waiter.hold.lock();
        @Nullable Cursor[] ofLock = cursors.computeIfAbsent(lock, absent -> new Cursor[Modes.COUNT]);
        Cursor cursor = ofLock[Modes.index(waiter.mode)];
        if (cursor == null) {
            cursor = newCursor(lock);
            ofLock[Modes.index(waiter.mode)] = cursor;
        }
        return cursor;
    }

    private Cursor newCursor(SharedLock lock) {
        List<Request> queue = trialQueues.getOrDefault(lock, lock.queue());
        steps += queue.size();
        return new Cursor(lock, queue);
    }
}
