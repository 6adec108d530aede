package io.latchwork.fastpath;

import static io.latchwork.LockMode.ACCESS_EXCLUSIVE;
import static io.latchwork.LockMode.ACCESS_SHARE;
import static io.latchwork.LockMode.ROW_EXCLUSIVE;
import static io.latchwork.LockMode.ROW_SHARE;
import static io.latchwork.LockMode.SHARE;
import static io.latchwork.LockMode.SHARE_UPDATE_EXCLUSIVE;
import static io.latchwork.fastpath.FastPathLocks.NO_SLOT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.internal.Modes;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Where a lock is kept, and what the table hears of it. All keys are in one class. */
class FastPathLocksTest {
    private static final int HASH = -77;

    private final NotingTable table = new NotingTable();
    private final FastPathLocks<String> locks = new FastPathLocks<>(table, 2, 3, 1);
    private final Slots<String> a = locks.connect("a", 0);
    private final Slots<String> b = locks.connect("b", 1);

    @Test
    void onlyWeakModesGoInASlotAndThoseOfAKeyShareIt() {
        lock("other", ACCESS_SHARE, NO_SLOT);
        int slot = lock("t", ACCESS_SHARE, NO_SLOT);
        for (LockMode mode : Modes.list(~Modes.of(ACCESS_SHARE))) {
            assertEquals(Modes.has(Modes.WEAK, mode) ? slot : NO_SLOT, lock("t", mode, slot), mode.name());
        }
        assertEquals(List.of("a other [ACCESS_SHARE]", "a t [ACCESS_SHARE, ROW_SHARE, ROW_EXCLUSIVE]"), listed());
        assertEquals(List.of(), table.calls());
        assertEquals(4, locks.hits());
    }

    @Test
    void aWordHasTheModesTheVersionAndTheHash() {
        int slot = lock("t", ROW_EXCLUSIVE, lock("t", ACCESS_SHARE, NO_SLOT));
        assertEquals((long) HASH << 32 | 2 << 4 | 0b101, a.word(slot));
        unlock("t", slot, ACCESS_SHARE);
        assertEquals((long) HASH << 32 | 2 << 4 | 0b100, a.word(slot));
        assertEquals(2, a.word(3), "the word after the last slot counts the hits");
    }

    @Test
    void aSlotKeepsItsKeyUntilTheLastModeIsReleased() {
        int slot = lock("t", ROW_SHARE, lock("t", ACCESS_SHARE, NO_SLOT));
        unlock("t", slot, ACCESS_SHARE);
        assertEquals("t", a.key(slot));
        unlock("t", slot, ROW_SHARE);
        assertNull(a.key(slot), "the key cannot be collected");
        assertEquals(List.of(), listed());
        assertEquals(List.of(), table.calls());
    }

    @Test
    void aStrongLockFirstMovesTheWeakLocksOnItsKeyAlone() throws Exception {
        lock("same hash", ACCESS_SHARE, NO_SLOT);
        int slot = lock("t", ROW_SHARE, lock("t", ACCESS_SHARE, NO_SLOT));
        locks.lockInSlot(b, "t", HASH, ACCESS_SHARE, NO_SLOT);

        assertTrue(locks.lockInTable(b, new String("t"), HASH, SHARE, 0));
        assertEquals(
                List.of("adopt a t [ACCESS_SHARE, ROW_SHARE]", "adopt b t [ACCESS_SHARE]", "acquire b t [SHARE]"),
                table.calls());
        assertEquals(List.of("a same hash [ACCESS_SHARE]"), listed());

        unlock("t", slot, ACCESS_SHARE, ROW_SHARE);
        assertEquals(List.of("release a t [ACCESS_SHARE, ROW_SHARE]"), table.calls());
        assertNull(a.key(slot), "the key cannot be collected");
        assertEquals(1, locks.strongCount(HASH));
    }

    @Test
    void otherRequestsOnlyAskTheTable() throws Exception {
        lock("t", ACCESS_SHARE, NO_SLOT);
        assertTrue(locks.lockInTable(b, "t", HASH, SHARE_UPDATE_EXCLUSIVE, 0));
        table.grants = () -> false;
        assertFalse(locks.lockInTable(b, "t", HASH, ROW_SHARE, 0));
        assertEquals(List.of("acquire b t [SHARE_UPDATE_EXCLUSIVE]", "acquire b t [ROW_SHARE]"), table.calls());
        assertEquals(0, locks.strongCount(HASH));
    }

    @Test
    void theFastPathIsShutWhileAStrongLockIsAskedForOrHeld() throws Exception {
        table.grants = () -> lock("t", ACCESS_SHARE, NO_SLOT) == NO_SLOT;
        assertTrue(locks.lockInTable(a, "u", HASH, SHARE, 0));
        assertTrue(locks.lockInTable(a, "u", HASH, ACCESS_EXCLUSIVE, 0));
        assertEquals(2, locks.strongCount(HASH));
        assertEquals(NO_SLOT, lock("t", ACCESS_SHARE, NO_SLOT));
        assertEquals(0, locks.hits());

        unlock("u", NO_SLOT, SHARE, ACCESS_EXCLUSIVE);
        assertNotEquals(NO_SLOT, lock("t", ACCESS_SHARE, NO_SLOT));
    }

    @Test
    void aRequestThatFailsInAnyWayLowersTheCounter() throws Exception {
        table.grants = () -> false;
        assertFalse(locks.lockInTable(b, "t", HASH, SHARE, 0));
        table.grants = () -> {
            throw new OutOfMemoryError("injected");
        };
        assertThrows(OutOfMemoryError.class, () -> locks.lockInTable(b, "t", HASH, SHARE, 0));
        assertNotEquals(NO_SLOT, lock("t", ACCESS_SHARE, NO_SLOT));

        table.beforeTaking = () -> {
            throw new OutOfMemoryError("injected");
        };
        assertThrows(OutOfMemoryError.class, () -> locks.lockInTable(b, "t", HASH, SHARE, 0));
        assertThrows(OutOfMemoryError.class, () -> locks.moveToTable("t", HASH));
        assertEquals(0, locks.strongCount(HASH));

        table.calls();
        table.beforeTaking = () -> {};
        locks.moveToTable("t", HASH);
        assertEquals(List.of("adopt a t [ACCESS_SHARE]"), table.calls(), "a failed scan has lost the lock");
    }

    @Test
    void oneReleaseCoversTheSlotAndTheTable() {
        int slot = lock("t", ACCESS_SHARE, NO_SLOT);
        locks.moveToTable("t", HASH);
        assertEquals(slot, lock("t", ROW_SHARE, slot));
        unlock("t", slot, ACCESS_SHARE, ROW_SHARE);
        assertEquals(List.of("adopt a t [ACCESS_SHARE]", "release a t [ACCESS_SHARE]"), table.calls());
        assertEquals(List.of(), listed());
    }

    @Test
    void aSlotThatHasPassedToAnotherKeyIsLeftAlone() {
        int slot = lock("t", ACCESS_SHARE, NO_SLOT);
        locks.moveToTable("t", HASH);
        assertEquals(slot, lock("u", ACCESS_SHARE, NO_SLOT));
        unlock("t", slot, ACCESS_SHARE);
        assertEquals(List.of("adopt a t [ACCESS_SHARE]", "release a t [ACCESS_SHARE]"), table.calls());
        assertNotEquals(slot, lock("t", ROW_SHARE, slot));
        assertEquals(List.of("a u [ACCESS_SHARE]", "a t [ROW_SHARE]"), listed());
    }

    @Test
    void aScanMovesWhatIsLeftAfterAReleaseOvertakesIt() {
        int slot = lock("t", ROW_SHARE, lock("t", ACCESS_SHARE, NO_SLOT));
        table.beforeTaking = () -> {
            table.beforeTaking = () -> {};
            unlock("t", slot, ACCESS_SHARE);
        };
        locks.moveToTable("t", HASH);
        assertEquals(List.of("adopt a t []", "adopt a t [ROW_SHARE]"), table.calls());
    }

    @Test
    void aLockThatIsReleasedWhileItsKeyIsComparedIsNotMoved() {
        int slot = lock("t", ACCESS_SHARE, NO_SLOT);
        Object likeT = new Object() {
            @Override
            public int hashCode() {
                return HASH;
            }

            @Override
            public boolean equals(Object other) {
                unlock("t", slot, ACCESS_SHARE);
                return "t".equals(other);
            }
        };
        locks.moveToTable(likeT, HASH);
        assertEquals(List.of("adopt a t []"), table.calls());
    }

    @Test
    void aBackendMayLeaveWhileItIsListed() {
        int slot = lock("t", ACCESS_SHARE, NO_SLOT);
        locks.lockInSlot(b, "u", HASH, ACCESS_SHARE, NO_SLOT);
        List<Object> keys = new ArrayList<>();
        locks.list((owner, key, modes) -> {
            keys.add(key);
            if (owner.equals("a")) {
                unlock("t", slot, ACCESS_SHARE);
                locks.disconnect(a);
            }
        });
        assertEquals(List.of("t", "u"), keys);
    }

    @Test
    void withNoSlotsEverythingGoesToTheTable() throws Exception {
        FastPathLocks<String> none = new FastPathLocks<>(table, 1, 0, 4);
        Slots<String> only = none.connect("c", 0);
        assertEquals(NO_SLOT, none.lockInSlot(only, "t", HASH, ACCESS_SHARE, NO_SLOT));
        assertTrue(none.lockInTable(only, "t", HASH, SHARE, 0));
        assertEquals(List.of("acquire c t [SHARE]"), table.calls());
    }

    private int lock(String key, LockMode mode, int lastSlot) {
        return locks.lockInSlot(a, key, HASH, mode, lastSlot);
    }

    private void unlock(String key, int slot, LockMode... modes) {
        int all = 0;
        for (LockMode mode : modes) {
            all |= Modes.of(mode);
        }
        locks.unlock(a, key, HASH, all, slot);
    }

    private List<String> listed() {
        List<String> rows = new ArrayList<>();
        locks.list((owner, key, modes) -> rows.add(owner + " " + key + " " + Modes.list(modes)));
        return rows;
    }
}
