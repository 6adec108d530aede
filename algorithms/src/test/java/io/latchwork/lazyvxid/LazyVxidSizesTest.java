package io.latchwork.lazyvxid;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.internal.Modes;
import io.latchwork.internal.SharedTable;
import io.latchwork.internal.VxidLocks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

/** High ids, ids that are far apart, many backends and many waits for one transaction. */
class LazyVxidSizesTest {
    private static final int LARGE = (1 << 16) + 100;
    private static final int WAITER = 0;

    /** Keeps the hash of each owner's moved lock, and lets every wait time out. */
    private static final class Table implements SharedTable<Integer> {
        final Map<Integer, Integer> moved = new HashMap<>();

        @Override
        public void adopt(Integer owner, Object key, int hash, IntSupplier take) {
            assertEquals(Modes.of(LockMode.EXCLUSIVE), take.getAsInt());
            assertEquals(null, moved.put(owner, hash));
        }

        @Override
        public boolean acquire(Integer owner, Object key, int hash, LockMode mode, long nanos) {
            return false;
        }

        @Override
        public void release(Integer owner, Object key, int hash, int modes) {
            throw new AssertionError("nothing was granted");
        }

        @Override
        public void releaseAdopted(Integer owner, int hash) {
            assertEquals(hash, moved.remove(owner));
        }
    }

    private final Table table = new Table();
    private final VxidLocks<Integer, Vxid> locks = VxidLocks.of(Vxid.class, table, LARGE);

    @Test
    void idsStayApartAcrossEveryCarry() throws Exception {
        locks.connect(WAITER, WAITER);
        locks.connect(1, 1);
        List<Vxid> ended = new ArrayList<>(List.of(locks.begin(1)));
        locks.end(1);
        for (int bits = 3; bits <= 60; bits++) {
            ended.get(ended.size() - 1).cell.publish(((1L << bits) - 2) << 2);
            for (long id = (1L << bits) - 1; id <= (1L << bits) + 1; id++) {
                Vxid vxid = locks.begin(1);
                assertEquals(List.of(id, "1/" + id), List.of(vxid.localId(), vxid.toString()));
                assertEquals(vxid, locks.running(1));
                assertEquals(List.of(vxid), unmoved(2));
                for (Vxid earlier : ended) {
                    assertNotEquals(earlier, vxid);
                    assertTrue(earlier.hasEnded() && locks.awaitEnd(WAITER, earlier, 1));
                }
                assertFalse(locks.awaitEnd(WAITER, vxid, 1));
                assertEquals(Set.of(1), table.moved.keySet());
                locks.end(1);
                assertEquals(Map.of(), table.moved);
                ended.add(vxid);
            }
        }
        locks.connect(1, 1);
        assertEquals((1L << 60) + 2, locks.begin(1).localId());
    }

    @Test
    void idsCarryOnThroughManyReconnections() {
        for (long id = 1; id <= LARGE; id++) {
            locks.connect(1, 1);
            assertEquals(id, locks.begin(1).localId());
            locks.end(1);
        }
    }

    @Test
    void manyBackendsWaitForOneAndAreWaitedFor() throws Exception {
        List<Vxid> running = new ArrayList<>();
        for (int number = 0; number < LARGE; number++) {
            locks.connect(number, number);
            running.add(locks.begin(number));
            assertEquals(number, running.get(number).backendNumber());
        }
        assertArrayEquals(running.toArray(), unmoved(LARGE).toArray());
        for (int number = 1; number < LARGE; number++) {
            assertFalse(locks.awaitEnd(number, running.get(0), 1));
            assertFalse(locks.awaitEnd(0, running.get(number), 1));
        }
        assertEquals(0, unmoved(LARGE).size());
        for (int number = LARGE - 1; number >= 0; number--) {
            assertFalse(running.get(number).hasEnded());
            locks.end(number);
            assertTrue(running.get(number).hasEnded());
            assertEquals(number, table.moved.size());
        }
    }

    private List<Vxid> unmoved(int backends) {
        List<Vxid> listed = new ArrayList<>();
        locks.listUnmoved(backends, (owner, vxid) -> listed.add(vxid));
        return listed;
    }
}
