package io.latchwork.fastpath;

import static io.latchwork.LockMode.ACCESS_SHARE;
import static io.latchwork.LockMode.SHARE;
import static io.latchwork.fastpath.FastPathLocks.NO_SLOT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.internal.Margins;
import io.latchwork.internal.Modes;
import io.latchwork.testing.Counters;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many backends, slots and strong locks, and words whose counts are about to carry or wrap. */
class FastPathSizesTest {
    private static final int LARGE = (1 << 16) + 100;
    private static final int WEAK = Modes.of(ACCESS_SHARE);
    private static final String KEY = "t";

    private final NotingTable table = new NotingTable();

    @ParameterizedTest
    @ValueSource(ints = {0, 7, -1, Integer.MAX_VALUE, Integer.MIN_VALUE})
    void aLockIsFoundAcrossEveryCarryOfItsSlotsVersion(int hash) {
        FastPathLocks<String> locks = new FastPathLocks<>(table, 1, 1, FastPathLocks.USUAL_CLASSES);
        Slots<String> own = locks.connect("a", 0);
        for (int bits = 2; bits <= 28; bits++) {
            for (int shortOf = 1; shortOf <= 3; shortOf++) {
                own.publishWord(0, ((1L << bits) - shortOf) << 4);
                assertEquals(0, lock(locks, own, hash));
                assertFoundAndRelease(locks, own, hash, ACCESS_SHARE);

                own.publishWord(0, ((1L << bits) - shortOf) << 4);
                locks.unlock(own, KEY, hash, WEAK, lock(locks, own, hash));
                assertEquals(0, locks.lockInSlot(own, KEY, hash, LockMode.ROW_SHARE, lock(locks, own, hash)));
                assertFoundAndRelease(locks, own, hash, ACCESS_SHARE, LockMode.ROW_SHARE);
            }
        }
    }

    @Test
    void aLockIsFoundAfterManyUsesOfItsSlotAndManyScansOfItsClass() {
        FastPathLocks<String> locks = new FastPathLocks<>(table, 1, 1, 1);
        Slots<String> own = locks.connect("a", 0);
        for (int use = 0; use < LARGE; use++) {
            locks.unlock(own, KEY, use, WEAK, lock(locks, own, use));
        }
        assertEquals(0, lock(locks, own, 7));
        for (int scan = 0; scan < LARGE; scan++) {
            locks.moveToTable("row", scan);
        }
        assertFoundAndRelease(locks, own, 7, ACCESS_SHARE);
        assertEquals(LARGE + 1, locks.hits());
    }

    @ParameterizedTest
    @ValueSource(longs = {0, (1L << 31) - 300, (1L << 32) - 300})
    void aClassIsShutUntilTheLastOfManyStrongLocksHasGone(long raisedBefore) throws Exception {
        FastPathLocks<String> locks = new FastPathLocks<>(table, 1, 1, 1);
        ((AtomicLongArray) Counters.get(locks, "counters")).set(0, raisedBefore << 32);
        Slots<String> own = locks.connect("a", 0);
        int count = raisedBefore == 0 ? LARGE : 600;
        for (int row = 0; row < count; row++) {
            assertTrue(locks.lockInTable(own, row, row, SHARE, 0));
            assertEquals(1, table.calls().size());
            assertEquals(NO_SLOT, lock(locks, own, 7));
        }
        for (int row = 0; row < count; row++) {
            assertEquals(NO_SLOT, lock(locks, own, 7));
            locks.unlock(own, row, row, Modes.of(SHARE), NO_SLOT);
            assertEquals(1, table.calls().size());
        }
        assertEquals(0, lock(locks, own, 7));
        assertFoundAndRelease(locks, own, 7, ACCESS_SHARE);
    }

    @Test
    void aScanFindsEveryHolderAsBackendsComeAndGo() {
        FastPathLocks<String> locks = new FastPathLocks<>(table, LARGE, 1, 1);
        Map<Integer, Slots<String>> connected = new HashMap<>();
        List<String> moved = new ArrayList<>();
        table.beforeTaking = () -> moved.addAll(table.calls());
        long hits = 0;
        for (int spacing : new int[] {1, 257, LARGE - 1, 61}) {
            for (int number = LARGE - 1; number >= 0; number--) {
                if (number % spacing == 0) {
                    assertEquals(0, lock(locks, connected.computeIfAbsent(number, n -> locks.connect("b" + n, n)), 7));
                    hits++;
                } else if (connected.containsKey(number)) {
                    locks.disconnect(connected.remove(number));
                }
            }
            List<String> listed = new ArrayList<>();
            locks.list((owner, key, modes) -> listed.add(owner));
            locks.moveToTable(KEY, 7);
            moved.addAll(table.calls());
            assertEquals(List.of(connected.size(), connected.size()), List.of(listed.size(), moved.size()));
            for (int i = 0; i < moved.size(); i++) {
                assertEquals("b" + i * spacing, listed.get(i));
                assertEquals("adopt b" + i * spacing + " t [ACCESS_SHARE]", moved.get(i));
                locks.unlock(connected.get(i * spacing), KEY, 7, WEAK, 0);
                assertEquals(1, table.calls().size());
            }
            moved.clear();
            assertEquals(hits, locks.hits());
        }
    }

    @Test
    void everyOneOfManySlotsIsListedScannedAndFreed() {
        FastPathLocks<String> locks = new FastPathLocks<>(table, 1, LARGE, 2 * LARGE);
        Slots<String> own = locks.connect("a", 0);
        Integer[] keys = new Integer[LARGE];
        for (int hash = 0; hash < 2 * LARGE; hash++) {
            Integer key = hash;
            int slot = locks.lockInSlot(own, key, hash, ACCESS_SHARE, NO_SLOT);
            if (slot != NO_SLOT) {
                keys[slot] = key;
            }
        }
        List<Object> listed = new ArrayList<>();
        locks.list((owner, key, modes) -> listed.add(key));
        assertArrayEquals(keys, listed.toArray());
        for (int slot = 0; slot < LARGE; slot++) {
            boolean moved = slot % 3 == 0;
            if (moved) {
                locks.moveToTable(keys[slot], keys[slot]);
            }
            locks.unlock(own, keys[slot], keys[slot], WEAK, slot);
            assertEquals(moved ? 2 : 0, table.calls().size());
        }
        assertEquals(List.of(), listing(locks));
    }

    @ParameterizedTest
    @ValueSource(ints = {31, 32})
    void hitsAreCountedPastAnInt(int bits) throws Exception {
        FastPathLocks<String> locks = new FastPathLocks<>(table, 1, 1, 1);
        Slots<String> own = locks.connect("a", 0);
        ((long[]) Counters.get(own, "words"))[Margins.LONGS + 1] = (1L << bits) - 1;
        locks.unlock(own, KEY, 7, WEAK, lock(locks, own, 7));
        assertEquals(1L << bits, locks.hits());
        locks.disconnect(own);
        assertEquals(1L << bits, locks.hits());
    }

    private void assertFoundAndRelease(FastPathLocks<String> locks, Slots<String> own, int hash, LockMode... modes) {
        String held = "a t " + List.of(modes);
        assertEquals(List.of(held), listing(locks));
        locks.moveToTable(KEY, hash);
        locks.unlock(own, KEY, hash, Arrays.stream(modes).mapToInt(Modes::of).sum(), 0);
        assertEquals(List.of("adopt " + held, "release " + held), table.calls());
    }

    private static List<String> listing(FastPathLocks<String> locks) {
        List<String> listed = new ArrayList<>();
        locks.list((owner, key, modes) -> listed.add(owner + " " + key + " " + Modes.list(modes)));
        return listed;
    }

    private static int lock(FastPathLocks<String> locks, Slots<String> own, int hash) {
        return locks.lockInSlot(own, KEY, hash, ACCESS_SHARE, NO_SLOT);
    }
}
