package io.latchwork.fastpath;

import static io.latchwork.LockMode.ACCESS_SHARE;
import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.fastpath.FastPathLocks.NO_SLOT;
import static io.latchwork.fastpath.FastPathLocks.USUAL_CLASSES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Hashes;
import io.latchwork.internal.Modes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which slots a key may use, and whom a strong lock visits, with more slots than the 16 of one class. */
class HashClassesTest {
    private static final int CLASSES = 7;

    private final NotingTable table = new NotingTable();

    @Test
    void aClassHasSixteenSlotsAndAScanReadsThemAll() {
        for (int slotCount : new int[] {1, 15, 16, 17, 40, 1000}) {
            for (int hashClass = 0; hashClass < CLASSES; hashClass++) {
                FastPathLocks<String> locks = new FastPathLocks<>(table, 1, slotCount, CLASSES);
                Slots<String> own = locks.connect("a", 0);
                int[] hashes = hashesIn(hashClass, Math.min(16, slotCount) + 1);
                for (int i = 1; i < hashes.length; i++) {
                    int slot = lock(locks, own, hashes[i]);
                    assertTrue(slot >= 0 && slot < slotCount, "slot " + slot + " of " + slotCount);
                }
                assertEquals(NO_SLOT, lock(locks, own, hashes[0]));
                assertEquals(hashes.length - 1, locks.hits());
                for (int i = 1; i < hashes.length; i++) {
                    locks.moveToTable(hashes[i], hashes[i]);
                    assertEquals(List.of("adopt a " + hashes[i] + " [ACCESS_SHARE]"), table.calls());
                }
            }
        }
    }

    @Test
    void manyKeysFillEverySlot() {
        FastPathLocks<String> locks = new FastPathLocks<>(table, 1, 100, USUAL_CLASSES);
        Slots<String> own = locks.connect("a", 0);
        Set<Object> inSlots = new HashSet<>();
        for (int hash = 0; hash < 300; hash++) {
            if (lock(locks, own, hash) != NO_SLOT) {
                inSlots.add(hash);
            }
        }
        assertEquals(100, inSlots.size());
        locks.list((owner, key, modes) -> assertTrue(inSlots.remove(key)));
        assertEquals(Set.of(), inSlots);
    }

    @Test
    void aStrongLockShutsOnlyItsOwnClass() throws Exception {
        FastPathLocks<String> locks = new FastPathLocks<>(table, 1, 40, CLASSES);
        Slots<String> own = locks.connect("a", 0);
        locks.lockInTable(own, "row", hashesIn(3, 2)[1], EXCLUSIVE, 0);
        for (int hashClass = 0; hashClass < CLASSES; hashClass++) {
            assertEquals(hashClass == 3, lock(locks, own, hashesIn(hashClass, 1)[0]) == NO_SLOT);
        }
    }

    @Test
    void aScanForgetsExactlyThoseWhoHoldNothingInItsClass() {
        FastPathLocks<String> locks = new FastPathLocks<>(table, 200, 4, CLASSES);
        int[] hashes = hashesIn(2, 4);
        int moved = hashes[0];
        int kept = hashes[1];
        int released = hashes[2];
        List<Slots<String>> backends = new ArrayList<>();
        for (int number : new int[] {1, 2, 3, 63, 64, 199}) {
            Slots<String> own = locks.connect("b" + number, number);
            backends.add(own);
            lock(locks, own, hashesIn(5, 1)[0]);
            Integer key = released;
            locks.unlock(own, key, key, Modes.of(ACCESS_SHARE), locks.lockInSlot(own, key, key, ACCESS_SHARE, NO_SLOT));
        }
        lock(locks, backends.get(1), kept);
        locks.lockInSlot(backends.get(4), "same hash", moved, ACCESS_SHARE, NO_SLOT);
        lock(locks, backends.get(5), moved);
        lock(locks, backends.get(3), moved);
        assertEquals(6, locks.backendsToVisit(released));
        assertEquals(0, locks.backendsToVisit(hashes[3]), "the filter lets an unused hash through");

        locks.moveToTable(moved, moved);
        assertEquals(
                List.of("adopt b63 " + moved + " [ACCESS_SHARE]", "adopt b199 " + moved + " [ACCESS_SHARE]"),
                table.calls());
        assertEquals(2, locks.backendsToVisit(kept));
        assertEquals(2, locks.backendsToVisit(moved));
        assertEquals(0, locks.backendsToVisit(released));
        assertEquals(6, locks.backendsToVisit(hashesIn(5, 1)[0]), "another class has changed");
    }

    @Test
    void aScanPassesOverABackendThatHasLeft() {
        FastPathLocks<String> locks = new FastPathLocks<>(table, 2, 1, 1);
        Slots<String> gone = locks.connect("gone", 0);
        locks.unlock(gone, 7, 7, Modes.of(ACCESS_SHARE), lock(locks, gone, 7));
        locks.disconnect(gone);
        assertNotEquals(NO_SLOT, lock(locks, locks.connect("b", 1), 7));
        locks.moveToTable(7, 7);
        assertEquals(List.of("adopt b 7 [ACCESS_SHARE]"), table.calls());
    }

    private static int lock(FastPathLocks<String> locks, Slots<String> own, int hash) {
        return locks.lockInSlot(own, hash, hash, ACCESS_SHARE, NO_SLOT);
    }

    private static int[] hashesIn(int hashClass, int count) {
        return IntStream.range(1, 1000)
                .filter(hash -> Hashes.index(hash, CLASSES) == hashClass)
                .limit(count)
                .toArray();
    }
}
