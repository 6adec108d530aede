package io.latchwork.lockmanager;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.LockClients;

/** Lets the scenarios of other algorithms make a lock manager that is small enough to explore. */
public final class ModelManagers {
    private ModelManagers() {}

    /** One partition, one hash class, one slot and four backends. */
    public static <K> LockManager.Builder<K> of(String spins) {
        return new LockManager.Builder<K>()
                .sizes(1, 1)
                .fastPathSlots(1)
                .maxBackends(4)
                .waiting(() -> LockClients.lock(LWLock.Policy.BARGING, spins), Parker.system());
    }
}
