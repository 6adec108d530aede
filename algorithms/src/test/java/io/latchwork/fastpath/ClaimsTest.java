package io.latchwork.fastpath;

import static io.latchwork.LockMode.ACCESS_EXCLUSIVE;
import static io.latchwork.LockMode.ACCESS_SHARE;
import static io.latchwork.LockMode.ROW_SHARE;
import static io.latchwork.fastpath.FastPathLocks.NO_SLOT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Modes;
import io.latchwork.testing.Steps;
import io.latchwork.testing.Stepwise;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What others find in a slot while its owner has claimed it. */
@ExtendWith(Stepwise.class)
class ClaimsTest {
    private static final int HASH = -77;
    private static final long CLAIMED = 1 << 3;

    private final NotingTable table = new NotingTable();
    private final FastPathLocks<String> locks = new FastPathLocks<>(table, 2, 1, 1);
    private final Slots<String> a = locks.connect("a", 0);
    private final Slots<String> b = locks.connect("b", 1);
    private final int slot = locks.lockInSlot(a, "t", HASH, ACCESS_SHARE, NO_SLOT);

    @Test
    void aModeStaysListedWhileAnotherIsAdded() throws Exception {
        Steps.run(() -> assertEquals(slot, locks.lockInSlot(a, "t", HASH, ROW_SHARE, slot)), (step, target) -> {
            List<Boolean> listed = new ArrayList<>();
            locks.list((owner, key, modes) -> listed.add(Modes.has(modes, ACCESS_SHARE)));
            assertEquals(List.of(true), listed, "before " + target);
        });
    }

    @Test
    void aScanWaitsOutAClaimAndMovesTheModeThatItAdded() throws Exception {
        long held = a.word(slot);
        a.publishWord(slot, (held & ~Modes.WEAK) | CLAIMED);
        Steps.run(() -> assertTrue(locks.lockInTable(b, "t", HASH, ACCESS_EXCLUSIVE, 0)), (step, target) -> {
            if (step == 1000) {
                a.publishWord(slot, held);
            }
        });
        assertEquals(List.of("adopt a t [ACCESS_SHARE]", "acquire b t [ACCESS_EXCLUSIVE]"), table.calls());
    }
}
