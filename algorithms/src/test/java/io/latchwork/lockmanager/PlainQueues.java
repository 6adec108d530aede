package io.latchwork.lockmanager;

import io.latchwork.LockMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The manual's rules for queues, on two lists. */
final class PlainQueues {
    record Lock(Locker locker, int key, LockMode mode) {
        boolean conflictsWith(Lock other) {
            return locker != other.locker && key == other.key && mode.conflictsWith(other.mode);
        }
    }

    final List<Lock> held = new ArrayList<>();
    /** The queues of all keys, interleaved. */
    final List<Lock> waiting = new ArrayList<>();

    void request(Lock wanted) {
        int place = 0;
        while (place < waiting.size()
                && !(waiting.get(place).key == wanted.key
                        && blockers(waiting.get(place), true).contains(wanted.locker))) {
            place++;
        }
        waiting.add(place, wanted);
        grantWaiters();
    }

    void remove(Lock lock) {
        held.remove(lock);
        waiting.remove(lock);
        grantWaiters();
    }

    void grantWaiters() {
        for (Lock waiter : List.copyOf(waiting)) {
            if (blockers(waiter, false).isEmpty()) {
                waiting.remove(waiter);
                held.add(waiter);
            }
        }
    }

    /** Returns null if it does not wait. */
    Lock wantedBy(Locker locker) {
        for (Lock lock : waiting) {
            if (lock.locker == locker) {
                return lock;
            }
        }
        return null;
    }

    Set<Locker> blockers(Lock waiter, boolean holdersOnly) {
        Set<Locker> blockers = new HashSet<>();
        for (List<Lock> locks : List.of(held, waiting.subList(0, holdersOnly ? 0 : waiting.indexOf(waiter)))) {
            for (Lock lock : locks) {
                if (lock.conflictsWith(waiter)) {
                    blockers.add(lock.locker);
                }
            }
        }
        return blockers;
    }

    /** Returns the lockers that are on a cycle. */
    Set<Locker> onCycles(boolean holdersOnly) {
        Map<Locker, Set<Locker>> reached = new HashMap<>();
        waiting.forEach(waiter -> reached.put(waiter.locker, blockers(waiter, holdersOnly)));
        reached.forEach((between, beyond) -> reached.values().forEach(found -> {
            if (found != beyond && found.contains(between)) {
                found.addAll(beyond);
            }
        }));
        reached.entrySet().removeIf(waiter -> !waiter.getValue().contains(waiter.getKey()));
        return reached.keySet();
    }
}
