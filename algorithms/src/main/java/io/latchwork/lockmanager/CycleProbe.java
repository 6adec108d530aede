package io.latchwork.lockmanager;

import io.latchwork.internal.Modes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The first part of a deadlock check: it finds out whether a waiter is on a cycle, while the table goes on working. It
 * locks one partition at a time, so it can be misled by waits that end meanwhile into meeting a cycle that never existed.
 * It never misses one that lasts throughout, and whoever closes a cycle later will check later.
 *
 * <p>Two things keep the checks of many waiters from being quadratic together. First, the probe does not follow a queue
 * from waiter to waiter. Those ahead wait for this lock alone, so the only way on is through a holder that is itself
 * waiting, and only their modes matter. Second, a probe that finds no cycle at all beyond a lock notes that on the lock,
 * with the table's count of waits. Only a new wait can close a cycle, so the note holds until that count changes.
 *
 * <p>A wait is counted after its backend shows as waiting, and a probe reads the count before anything else. All three
 * are volatile, so a probe sees every wait that its count includes and that still lasts.
 */
final class CycleProbe {
    /** The holders of one lock that have any of some modes, apart from one that cannot be in its own way. */
    private static final class Blockers {
        final SharedLock lock;
        final int modes;
        final @Nullable Hold except;

        /** The requests of those holders that are waiting, as far as they have not been followed yet. */
        final List<Request> toFollow = new ArrayList<>();

        /** Whether they include every waiting holder that is in the way of anybody in the lock's queue. */
        boolean standForTheLock = true;

        boolean onThePath = true;

        Blockers(Request request) {
            int blockThoseAhead = Modes.conflictingWith(request.modesAhead);
            int blockItAlone = Modes.conflictingWith(Modes.of(request.mode)) & ~blockThoseAhead;
            int own = request.hold.modes;
            lock = request.lock;
            modes = blockThoseAhead | blockItAlone;
            except = (own & blockItAlone) != 0 && (own & blockThoseAhead) == 0 ? request.hold : null;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Blockers that && lock == that.lock && modes == that.modes && except == that.except;
        }

        @Override
        public int hashCode() {
            return 31 * lock.hashCode() + modes;
        }
    }

    private final Request origin;
    private final long waitsBegun;
    private final Map<Blockers, Blockers> met = new HashMap<>();
    private final List<Blockers> path = new ArrayList<>();
    private boolean metAnotherCycle;

    private CycleProbe(Request origin, long waitsBegun) {
        this.origin = origin;
        this.waitsBegun = waitsBegun;
    }

    /** Takes the table's count of waits, which the caller has just read. */
    static boolean meetsCycleThrough(Request origin, long waitsBegun) {
        return origin.lock.clearAt != waitsBegun && new CycleProbe(origin, waitsBegun).search();
    }

    /** Goes depth first. The path is on the heap, since it can be long. */
    private boolean search() {
        boolean found = follow(origin);
        while (!found && !path.isEmpty()) {
            Blockers last = path.get(path.size() - 1);
            if (last.toFollow.isEmpty()) {
                path.remove(path.size() - 1);
                last.onThePath = false;
                if (last.standForTheLock && !metAnotherCycle) {
                    last.lock.clearAt = waitsBegun;
                }
            } else {
                Request next = last.toFollow.remove(last.toFollow.size() - 1);
                found = next == origin || (next.lock.clearAt != waitsBegun && follow(next));
            }
        }
        return found;
    }

    /** Adds a request's blockers to the path if they are new. Returns true if it is queued behind the origin. */
    private boolean follow(Request request) {
        SharedLock lock = request.lock;
        request.partition.lock();
        try {
            if (request.locker.waiting != request) {
                return false;
            }
            lock.summarize();
            if (lock == origin.lock && origin.locker.waiting == origin && lock.isQueuedBehind(request, origin)) {
                return true;
            }
            Blockers blockers = new Blockers(request);
            Blockers known = met.putIfAbsent(blockers, blockers);
            if (known == null) {
                findWaitingHolders(blockers);
                path.add(blockers);
            } else {
                metAnotherCycle |= known.onThePath;
            }
            return false;
        } finally {
            request.partition.unlock();
        }
    }

    private static void findWaitingHolders(Blockers blockers) {
        for (Hold hold = blockers.lock.firstHolder(); hold != null; hold = hold.nextHolder) {
            Request theirs = hold.locker().waiting;
            if (theirs != null && hold != blockers.except && (hold.modes & blockers.modes) != 0) {
                blockers.toFollow.add(theirs);
            } else if (theirs != null && blockers.lock.isAwaited(hold.modes)) {
                blockers.standForTheLock = false;
            }
        }
    }
}
