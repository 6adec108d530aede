package io.latchwork.lockmanager;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.CheckedLocks;
import io.latchwork.lwlock.LWLock;
import java.time.Duration;

/** Lets the checks of other algorithms make a small lock manager, and choose how it waits. */
public final class CheckedManagers {
    private CheckedManagers() {}

    /** One counter, one slot and three backends. A waiter checks for a deadlock at once. */
    public static LockManager<Integer> of(int partitions, Parker parker) {
        return LockManager.<Integer>builder()
                .sizes(partitions, 1)
                .fastPathSlots(1)
                .maxBackends(3)
                .deadlockTimeout(Duration.ZERO)
                .waiting(() -> CheckedLocks.of(LWLock.Policy.BARGING, parker), parker)
                .build();
    }
}
