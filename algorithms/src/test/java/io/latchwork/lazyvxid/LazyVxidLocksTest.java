package io.latchwork.lazyvxid;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.internal.Modes;
import io.latchwork.internal.SharedTable;
import io.latchwork.internal.VxidLocks;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LazyVxidLocksTest {
    /** Notes what is asked of it, and lets a test act where another thread could. */
    private static final class Table implements SharedTable<String> {
        final List<String> asked = new ArrayList<>();
        final Set<Integer> hashes = new HashSet<>();
        Runnable beforeAdopting = () -> {};
        BooleanSupplier grants = () -> false;

        @Override
        public void adopt(String owner, Object key, int hash, IntSupplier take) {
            beforeAdopting.run();
            int modes = take.getAsInt();
            note((modes == Modes.of(LockMode.EXCLUSIVE) ? "adopt " : "find nothing of ") + owner, hash);
        }

        @Override
        public boolean acquire(String owner, Object key, int hash, LockMode mode, long nanos) {
            note("acquire " + owner, hash);
            return grants.getAsBoolean();
        }

        @Override
        public void release(String owner, Object key, int hash, int modes) {
            note("release " + owner, hash);
        }

        @Override
        public void releaseAdopted(String owner, int hash) {
            note("release adopted " + owner, hash);
        }

        private void note(String call, int hash) {
            asked.add(call);
            hashes.add(hash);
        }
    }

    private static final int ANN = 0;
    private static final int BOB = 1;

    private final Table table = new Table();
    private final VxidLocks<String, Vxid> locks = VxidLocks.of(Vxid.class, table, 2);

    @BeforeEach
    void connect() {
        locks.connect("ann", ANN);
        locks.connect("bob", BOB);
    }

    private List<String> unmoved() {
        List<String> listed = new ArrayList<>();
        locks.listUnmoved(2, (owner, vxid) -> listed.add(owner + " " + vxid));
        return listed;
    }

    @Test
    void transactionsThatNobodyWaitsForCountUpAndLeaveTheTableAlone() throws Exception {
        Vxid first = locks.begin(BOB);
        assertEquals(List.of(BOB, 1L, "1/1"), List.of(first.backendNumber(), first.localId(), first.toString()));
        assertTrue(locks.isRunning(BOB));
        assertFalse(first.hasEnded());
        assertEquals(first, locks.running(BOB));
        assertEquals(List.of("bob 1/1"), unmoved());
        assertFalse(locks.awaitEnd(ANN, first, 0));

        locks.end(BOB);
        assertFalse(locks.isRunning(BOB));
        assertTrue(first.hasEnded());
        assertNull(locks.running(BOB));
        assertEquals(List.of(), unmoved());

        locks.connect("cy", BOB);
        assertEquals(2, locks.begin(BOB).localId());
        assertTrue(locks.awaitEnd(ANN, first, 1));
        assertEquals(List.of(), table.asked);
    }

    @Test
    void theFirstWaiterMovesTheLockAndItsEndReleasesIt() throws Exception {
        Vxid vxid = locks.begin(BOB);
        assertFalse(locks.awaitEnd(ANN, vxid, 1));
        assertEquals(List.of(), unmoved());
        table.grants = () -> {
            locks.end(BOB);
            return true;
        };
        assertTrue(locks.awaitEnd(ANN, vxid, 1));
        assertEquals(
                List.of("adopt bob", "acquire ann", "acquire ann", "release adopted bob", "release ann"), table.asked);
        assertEquals(1, table.hashes.size());
    }

    @Test
    void aWaiterThatComesTooLateMovesNothing() throws Exception {
        Vxid vxid = locks.begin(BOB);
        table.beforeAdopting = () -> {
            locks.end(BOB);
            locks.begin(BOB);
        };
        assertTrue(locks.awaitEnd(ANN, vxid, 1));
        assertEquals(List.of("find nothing of bob", "acquire ann"), table.asked);
        assertEquals(List.of("bob 1/2"), unmoved());
    }

    @Test
    void idsAreEqualOnlyToThemselvesAndSpreadTheirHashes() {
        List<Vxid> earlier = new ArrayList<>();
        for (int backend : List.of(ANN, BOB, ANN, BOB)) {
            Vxid vxid = locks.begin(backend);
            for (Vxid other : earlier) {
                assertNotEquals(other, vxid);
                assertNotEquals(other.hashCode(), vxid.hashCode());
            }
            earlier.add(vxid);
            locks.end(backend);
        }
    }

    @Test
    void misuseIsRefused() {
        assertThrows(IllegalStateException.class, () -> locks.end(ANN));
        Vxid own = locks.begin(ANN);
        assertThrows(IllegalStateException.class, () -> locks.begin(ANN));
        assertThrows(IllegalArgumentException.class, () -> locks.awaitEnd(ANN, own, 1));
        VxidLocks<String, Vxid> other = VxidLocks.of(Vxid.class, table, 1);
        other.connect("cy", 0);
        assertThrows(IllegalArgumentException.class, () -> other.awaitEnd(0, own, 1));
    }
}
