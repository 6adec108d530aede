package io.latchwork.fastpath;

import static io.latchwork.LockMode.ACCESS_SHARE;
import static io.latchwork.fastpath.FastPathLocks.NO_SLOT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.latchwork.LockMode;
import io.latchwork.internal.Modes;
import io.latchwork.internal.SharedTable;
import io.latchwork.kit.Checked;
import io.latchwork.kit.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

class WornSlotCheck {
    /** Bits 4 to 31 of a slot's word. */
    private static final long LAST_VERSION = 0xFFFF_FFF0L;

    private static final int HASH = 7;

    private final List<String> holders = new ArrayList<>();

    private final class Table implements SharedTable<String> {
        @Override
        public void adopt(String owner, Object key, int hash, IntSupplier take) {
            holders.add(owner + " " + Modes.list(take.getAsInt()));
        }

        @Override
        public boolean acquire(String owner, Object key, int hash, LockMode mode, long nanos) {
            return holders.isEmpty();
        }

        @Override
        public void release(String owner, Object key, int hash, int modes) {}

        @Override
        public void releaseAdopted(String owner, int hash) {}
    }

    @Test
    void aWeakLockConflictsWhenItsVersionWraps() throws Exception {
        FastPathLocks<String> locks = new FastPathLocks<>(new Table(), 2, 1, 1);
        Slots<String> weak = locks.connect("weak", 0);
        weak.publishWord(0, LAST_VERSION);
        assertEquals(0, locks.lockInSlot(weak, "t", HASH, ACCESS_SHARE, NO_SLOT));
        assertFalse(
                locks.lockInTable(locks.connect("strong", 1), "t", HASH, LockMode.ACCESS_EXCLUSIVE, 0), "NoConflict");
        assertEquals(List.of("weak [ACCESS_SHARE]"), holders);
        Checked.within(Verdict.SAMPLED, "a weak lock in a slot whose version wraps, and then a strong one");
    }
}
