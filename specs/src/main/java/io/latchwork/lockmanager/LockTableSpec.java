package io.latchwork.lockmanager;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Holders and ordered queues. It knows nothing of a fast path, which must not be observable. */
public final class LockTableSpec {
    public enum Outcome {
        GRANTED,
        REFUSED,
        WAITS,
        DEADLOCK
    }

    public record Lock(String backend, String key, Mode mode) {
        boolean conflictsWith(Lock other) {
            return !backend.equals(other.backend) && key.equals(other.key) && mode.conflictsWith(other.mode);
        }
    }

    /** A lock is here once for each time that it was taken. */
    private final List<Lock> held = new ArrayList<>();
    /** The queues of all keys, interleaved. */
    private final List<Lock> waiting = new ArrayList<>();

    public Outcome request(Lock wanted, boolean mayWait) {
        List<Lock> mine = held.stream()
                .filter(lock -> lock.backend.equals(wanted.backend))
                .toList();
        int place = placeFor(wanted, mine);
        if (held.contains(wanted) || !(anyConflict(held, wanted) || anyConflict(waiting.subList(0, place), wanted))) {
            held.add(wanted);
            return Outcome.GRANTED;
        }
        if (!mayWait) {
            return Outcome.REFUSED;
        }
        if (place < waiting.size() && blockers(wanted, false).contains(waiting.get(place).backend)) {
            return Outcome.DEADLOCK;
        }
        waiting.add(place, wanted);
        return Outcome.WAITS;
    }

    /** Returns whether the lock was held. */
    public boolean unlock(Lock lock) {
        boolean wasHeld = held.remove(lock);
        grantWaiters();
        return wasHeld;
    }

    public void unlockAll(List<Lock> locks) {
        held.removeAll(locks);
        grantWaiters();
    }

    public void cancel(String backend) {
        waiting.removeIf(lock -> lock.backend.equals(backend));
        grantWaiters();
    }

    public List<Lock> held() {
        return held.stream().distinct().toList();
    }

    public List<Lock> waiting() {
        return List.copyOf(waiting);
    }

    /** Returns who is in a waiter's way: conflicting holders and, if asked, conflicting requests ahead of it. */
    public Set<String> blockers(Lock waiter, boolean alsoQueued) {
        List<Lock> others = new ArrayList<>(held);
        if (alsoQueued) {
            others.addAll(waiting.subList(0, waiting.indexOf(waiter)));
        }
        Set<String> blockers = new HashSet<>();
        others.stream().filter(waiter::conflictsWith).forEach(lock -> blockers.add(lock.backend));
        return blockers;
    }

    /**
     * Returns whether a deadlock check may choose this waiter as its victim: it is on a cycle, and there is a cycle
     * somewhere that no order of the queues could break.
     */
    public boolean mayBeVictim(String backend) {
        return isOnCycle(backend, true) && waiting.stream().anyMatch(lock -> isOnCycle(lock.backend, false));
    }

    /**
     * Returns each state that a check may leave if it has no victim. With no cycle nothing changes. Otherwise the queues
     * take any order that leaves the checker on no cycle and puts nobody on a new one.
     */
    public List<LockTableSpec> statesAfterCheck(String backend) {
        if (!isOnCycle(backend, true)) {
            return List.of(this);
        }
        List<LockTableSpec> states = new ArrayList<>();
        for (List<Lock> order : permutations(waiting)) {
            LockTableSpec state = new LockTableSpec();
            state.held.addAll(held);
            state.waiting.addAll(order);
            if (!state.isOnCycle(backend, true)
                    && order.stream()
                            .allMatch(lock -> !state.isOnCycle(lock.backend, true) || isOnCycle(lock.backend, true))) {
                state.grantWaiters();
                states.add(state);
            }
        }
        return states;
    }

    /** The end, or just before the first waiter for this key that the backend already blocks. */
    private int placeFor(Lock wanted, List<Lock> alreadyHeld) {
        for (int place = 0; place < waiting.size(); place++) {
            if (waiting.get(place).key.equals(wanted.key) && anyConflict(alreadyHeld, waiting.get(place))) {
                return place;
            }
        }
        return waiting.size();
    }

    private void grantWaiters() {
        for (Lock waiter : List.copyOf(waiting)) {
            if (blockers(waiter, true).isEmpty()) {
                waiting.remove(waiter);
                held.add(waiter);
            }
        }
    }

    private boolean isOnCycle(String backend, boolean alsoQueued) {
        Set<String> reached = new HashSet<>();
        for (int round = 0; round < waiting.size(); round++) {
            for (Lock waiter : waiting) {
                if (waiter.backend.equals(backend) || reached.contains(waiter.backend)) {
                    reached.addAll(blockers(waiter, alsoQueued));
                }
            }
        }
        return reached.contains(backend);
    }

    private static boolean anyConflict(List<Lock> locks, Lock other) {
        return locks.stream().anyMatch(other::conflictsWith);
    }

    private static List<List<Lock>> permutations(List<Lock> locks) {
        if (locks.isEmpty()) {
            return List.of(List.of());
        }
        List<List<Lock>> all = new ArrayList<>();
        for (List<Lock> rest : permutations(locks.subList(1, locks.size()))) {
            for (int place = 0; place <= rest.size(); place++) {
                List<Lock> order = new ArrayList<>(rest);
                order.add(place, locks.get(0));
                all.add(order);
            }
        }
        return all;
    }
}
