package io.latchwork.fastpath;

import static io.latchwork.LockMode.ACCESS_SHARE;
import static io.latchwork.fastpath.FastPathLocks.NO_SLOT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.internal.Modes;
import io.latchwork.internal.SharedTable;
import io.latchwork.kit.Checked;
import io.latchwork.kit.Verdict;
import io.latchwork.properties.Sampled;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntSupplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Whom a strong lock visits, among more backends than fit in one group. */
class RegistryCheck {
    /** Notes whose locks were moved. */
    private static final class Moves implements SharedTable<Integer> {
        final List<Integer> owners = new ArrayList<>();

        @Override
        public void adopt(Integer owner, Object key, int hash, IntSupplier take) {
            assertNotEquals(0, take.getAsInt());
            owners.add(owner);
        }

        @Override
        public boolean acquire(Integer owner, Object key, int hash, LockMode mode, long nanos) {
            throw new AssertionError("nothing here asks the table");
        }

        @Override
        public void release(Integer owner, Object key, int hash, int modes) {
            throw new AssertionError("a lock has left its slot");
        }

        @Override
        public void releaseAdopted(Integer owner, int hash) {
            throw new AssertionError("the fast path names its keys");
        }
    }

    private record Held(Slots<Integer> slots, Integer key, int slot) {}

    @Property
    @Sampled(tries = 200, of = "histories of 300 steps, in which backends of 5 groups come and go")
    void aScanFindsEveryHolderAndForgetsTheRest(@ForAll long seed) {
        Random random = new Random(seed);
        Moves moves = new Moves();
        FastPathLocks<Integer> locks = new FastPathLocks<>(moves, 5 * Group.SIZE, 2, 1);
        Map<Integer, Held> holders = new TreeMap<>();
        for (int step = 0; step < 300; step++) {
            int number = Group.SIZE * random.nextInt(5) + (Group.SIZE - 1) * random.nextInt(2);
            Integer key = random.nextInt(3);
            if (random.nextInt(4) == 0) {
                boolean scans = locks.backendsToVisit(key) > 0;
                List<Integer> expected = holders.keySet().stream()
                        .filter(holder -> holders.get(holder).key().equals(key))
                        .toList();
                moves.owners.clear();
                locks.moveToTable(key, key);
                assertEquals(expected, moves.owners, "Registered");
                expected.forEach(
                        holder -> locks.disconnect(holders.remove(holder).slots()));
                assertEquals(0, locks.backendsToVisit(key), "the hash stays in the filter");
                for (Held held : scans ? holders.values() : List.<Held>of()) {
                    assertEquals(holders.size(), locks.backendsToVisit(held.key()), "idle backends stay registered");
                }
            } else if (holders.containsKey(number)) {
                Held held = holders.remove(number);
                locks.unlock(held.slots(), held.key(), held.key(), Modes.of(ACCESS_SHARE), held.slot());
                locks.disconnect(held.slots());
            } else {
                Slots<Integer> slots = locks.connect(number, number);
                holders.put(number, new Held(slots, key, locks.lockInSlot(slots, key, key, ACCESS_SHARE, NO_SLOT)));
            }
        }
    }

    @Test
    void aRowLockRarelyVisitsAnybody() {
        FastPathLocks<Integer> locks = new FastPathLocks<>(new Moves(), 1000, 64, FastPathLocks.USUAL_CLASSES);
        Random random = new Random(1);
        for (int number = 0; number < 1000; number++) {
            Slots<Integer> slots = locks.connect(number, number);
            for (int table = 0; table < 16; table++) {
                Integer key = table < 8 ? table : random.nextInt(); // half are everybody's
                assertNotEquals(NO_SLOT, locks.lockInSlot(slots, key, key, ACCESS_SHARE, NO_SLOT));
            }
        }
        int visits = 0;
        for (int row = 0; row < 100_000; row++) {
            visits += locks.backendsToVisit(random.nextInt());
        }
        assertTrue(visits < 10_000, visits + " visits");
        Checked.within(Verdict.SAMPLED, "100,000 rows beside 1,000 backends with 16 weak locks each");
    }
}
