package io.latchwork.lockmanager;

import io.latchwork.jcstress.Cast;
import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.StressedLocks;

/** Lets the tests of other algorithms give a small lock manager a cast. */
public final class StressedManagers {
    private StressedManagers() {}

    /** One partition, one counter, one slot and two backends. */
    public static LockManager<String> of(Cast cast) {
        return LockManager.<String>builder()
                .sizes(1, 1)
                .fastPathSlots(1)
                .maxBackends(2)
                .waiting(() -> StressedLocks.of(LWLock.Policy.BARGING, cast), cast)
                .build();
    }
}
