package io.latchwork.lockmanager;

import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.StagedLocks;
import io.latchwork.properties.Stage;

/** Lets the properties of other algorithms put a lock manager on their stage. */
public final class StagedManagers {
    private StagedManagers() {}

    /** A waiter's first park is timed, and ends in its deadlock check. */
    public static <K> LockManager.Builder<K> on(Stage stage) {
        return LockManager.<K>builder().waiting(() -> StagedLocks.on(stage, LWLock.Policy.BARGING), stage);
    }
}
