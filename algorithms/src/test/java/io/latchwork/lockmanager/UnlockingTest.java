package io.latchwork.lockmanager;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.ROW_EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.latchwork.DeadlockException;
import io.latchwork.LockWait;
import io.latchwork.lazyvxid.Vxid;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** No call leaves a part of the manager locked, or locks one twice. */
class UnlockingTest {
    @Test
    void everyCallUnlocksWhatItLocked() throws Exception {
        Interludes others = new Interludes();
        // Without the rehearsal, whose own manager would sleep for ever on such a mistake.
        LockManager<String> locks = new LockManager.Builder<String>()
                .waiting(others::newGuard, others)
                .sizes(2, 4)
                .maxBackends(2)
                .build();
        try (Backend<String> ann = locks.connect("ann");
                Backend<String> bob = locks.connect("bob")) {
            Vxid vxid = ann.begin();
            ann.lock("t", ROW_EXCLUSIVE);
            bob.lock("u", EXCLUSIVE);
            assertFalse(bob.tryAwaitConflicting("t", SHARE, Duration.ofSeconds(2)));
            others.atNextSleeps(() -> {
                assertEquals(List.of(new LockWait("ann", "u", SHARE, "bob", true)), locks.blockersOf(ann));
                assertEquals(3, locks.status().size());
                assertEquals(1, locks.vxidStatus().size());
                assertThrows(DeadlockException.class, () -> bob.awaitEnd(vxid));
                bob.unlock("u", EXCLUSIVE);
            });
            ann.lock("u", SHARE);
            assertEquals(3, locks.statistics().waits());
        }
        others.assertNothingIsLeftIn(locks);
    }
}
