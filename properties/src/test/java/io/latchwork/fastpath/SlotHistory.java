package io.latchwork.fastpath;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.internal.Hashes;
import io.latchwork.internal.Modes;
import io.latchwork.internal.SharedTable;
import io.latchwork.lockmanager.LockTableSpec;
import io.latchwork.lockmanager.LockTableSpec.Lock;
import io.latchwork.lockmanager.LockTableSpec.Outcome;
import io.latchwork.lockmanager.Mode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;

/**
 * Applies steps to {@link FastPathLocks} alone, over a table that fails on demand. Slots and table together must equal a
 * table with no fast path.
 */
final class SlotHistory implements SharedTable<String> {
    enum Goal {
        TRANSFERRED,
        SLOTS_FULL,
        COUNTER_SHARED,
        FAILED_DURING_A_SCAN,
        FAILED_IN_THE_TABLE,
        WEAK_LOCK_CAME_DURING_A_SCAN
    }

    enum Trouble {
        NONE,
        EQUALS_THROWS,
        ADOPT_THROWS,
        INTERRUPTED,
        DEADLOCK,
        /** The next backend asks for a weak lock between the scan and the request. */
        RIVAL
    }

    /** Unlocks the mode if the backend holds it, and otherwise tries for it. */
    record Step(int backend, int key, LockMode mode, Trouble trouble) {}

    private static final class Injected extends Error {
        private static final long serialVersionUID = 1;
    }

    /** Keys 0 and 1 have the same hash code. Each backend has objects of its own, and those of one are of a subclass. */
    private class Key {
        final int id;

        Key(int id) {
            this.id = id;
        }

        @Override
        public boolean equals(Object other) {
            if (step.trouble() == Trouble.EQUALS_THROWS) {
                goals.add(Goal.FAILED_DURING_A_SCAN);
                throw new Injected();
            }
            return other instanceof Key key && key.id == id;
        }

        @Override
        public int hashCode() {
            return hashOf(id);
        }

        @Override
        public String toString() {
            return Integer.toString(id);
        }
    }

    private static final int BACKENDS = 3;
    private static final int KEYS = 4;

    final Set<Goal> goals = EnumSet.noneOf(Goal.class);
    private final int counters;
    private final FastPathLocks<String> locks;
    private final List<Slots<String>> backends = new ArrayList<>();
    private final Key[][] keys = new Key[BACKENDS][KEYS];
    private final Map<String, Integer> lastSlots = new HashMap<>();
    private final LockTableSpec table = new LockTableSpec();
    private final LockTableSpec expected = new LockTableSpec();
    private Step step;

    SlotHistory(int slots, int counters) {
        this.counters = counters;
        locks = new FastPathLocks<>(this, BACKENDS, slots, counters);
        for (int backend = 0; backend < BACKENDS; backend++) {
            backends.add(locks.connect("b" + backend, backend));
            for (int key = 0; key < KEYS; key++) {
                keys[backend][key] = backend == 0 ? new Key(key) {} : new Key(key);
            }
        }
    }

    void apply(Step next) {
        step = next;
        Lock lock = lock("b" + next.backend(), next.key(), next.mode());
        if (expected.unlock(lock)) {
            locks.unlock(
                    backends.get(next.backend()),
                    keys[next.backend()][next.key()],
                    hashOf(next.key()),
                    Modes.of(next.mode()),
                    lastSlot(lock));
        } else {
            try {
                tryLock(next.backend(), next.key(), next.mode());
            } catch (Injected | DeadlockException | InterruptedException e) {
                assertNotEquals(Trouble.NONE, next.trouble());
            }
        }
        checkInvariants();
    }

    private void tryLock(int backend, int id, LockMode mode) throws DeadlockException, InterruptedException {
        Lock lock = lock("b" + backend, id, mode);
        Key key = keys[backend][id];
        int slot = locks.lockInSlot(backends.get(backend), key, hashOf(id), mode, lastSlot(lock));
        if (slot != FastPathLocks.NO_SLOT) {
            lastSlots.put(lock.backend() + lock.key(), slot);
        } else if (Modes.has(Modes.WEAK, mode)) {
            if (locks.strongCount(hashOf(id)) == 0) {
                goals.add(Goal.SLOTS_FULL);
            } else if (strongHolders(id) == 0) {
                goals.add(Goal.COUNTER_SHARED);
            }
        }
        boolean granted =
                slot != FastPathLocks.NO_SLOT || locks.lockInTable(backends.get(backend), key, hashOf(id), mode, 0);
        assertEquals(expected.request(lock, false) == Outcome.GRANTED, granted, "NoConflict: " + lock);
    }

    private void checkInvariants() {
        List<Lock> found = new ArrayList<>(table.held());
        locks.list((owner, key, modes) -> {
            assertEquals(0, strongHolders(((Key) key).id), "SlotsDrained: " + owner + " on " + key);
            Modes.list(modes).forEach(mode -> found.add(lock(owner, key, mode)));
        });
        assertEquals(sorted(expected.held()), sorted(found), "NeverAbsent");
        for (int id = 0; id < KEYS; id++) {
            int count = 0;
            for (int other = 0; other < KEYS; other++) {
                boolean shared = Hashes.index(hashOf(id), counters) == Hashes.index(hashOf(other), counters);
                count += shared ? strongHolders(other) : 0;
            }
            assertEquals(count, locks.strongCount(hashOf(id)), "CountsBalance");
        }
    }

    @Override
    public void adopt(String owner, Object key, int hash, IntSupplier take) {
        if (step.trouble() == Trouble.ADOPT_THROWS) {
            goals.add(Goal.FAILED_DURING_A_SCAN);
            throw new Injected();
        }
        for (LockMode mode : Modes.list(take.getAsInt())) {
            assertEquals(Outcome.GRANTED, table.request(lock(owner, key, mode), false));
            goals.add(Goal.TRANSFERRED);
        }
    }

    @Override
    public boolean acquire(String owner, Object key, int hash, LockMode mode, long nanos)
            throws DeadlockException, InterruptedException {
        int rival = (step.backend() + 1) % BACKENDS;
        if (step.trouble() == Trouble.INTERRUPTED) {
            goals.add(Goal.FAILED_IN_THE_TABLE);
            throw new InterruptedException();
        } else if (step.trouble() == Trouble.DEADLOCK) {
            throw new DeadlockException(List.of());
        } else if (step.trouble() == Trouble.RIVAL
                && Modes.has(Modes.STRONG, mode)
                && !expected.held().contains(lock("b" + rival, key, LockMode.ROW_EXCLUSIVE))) {
            goals.add(Goal.WEAK_LOCK_CAME_DURING_A_SCAN);
            tryLock(rival, step.key(), LockMode.ROW_EXCLUSIVE);
        }
        assertFalse(table.held().contains(lock(owner, key, mode)));
        return table.request(lock(owner, key, mode), false) == Outcome.GRANTED;
    }

    @Override
    public void release(String owner, Object key, int hash, int modes) {
        for (LockMode mode : Modes.list(modes)) {
            assertTrue(table.unlock(lock(owner, key, mode)), "NeverAbsent: it is not in the table");
            if (Modes.has(Modes.STRONG, mode)) {
                assertTrue(locks.strongCount(hash) > strongHolders(((Key) key).id), "the counter was lowered first");
            }
        }
    }

    @Override
    public void releaseAdopted(String owner, int hash) {
        throw new AssertionError("the fast path names its keys");
    }

    private int lastSlot(Lock lock) {
        return lastSlots.getOrDefault(lock.backend() + lock.key(), FastPathLocks.NO_SLOT);
    }

    private int strongHolders(int id) {
        return (int) expected.held().stream()
                .filter(lock ->
                        lock.key().equals(Integer.toString(id)) && lock.mode().isStrong())
                .count();
    }

    private static int hashOf(int id) {
        return Math.max(1, id);
    }

    private static List<String> sorted(List<Lock> locks) {
        return locks.stream().map(Lock::toString).sorted().toList();
    }

    private static Lock lock(String backend, Object key, LockMode mode) {
        return new Lock(backend, key.toString(), Mode.valueOf(mode.name()));
    }
}
