package io.latchwork.lwlock;

import io.latchwork.internal.Parker;
import io.latchwork.properties.Stage;

/** Lets the properties of other algorithms put a lock on their stage. */
public final class StagedLocks {
    private StagedLocks() {}

    public static LWLock on(Stage stage, LWLock.Policy policy) {
        return new LWLock(new Tuning(policy, 1, stage));
    }

    public static LWLock parkingWith(Parker parker) {
        return new LWLock(new Tuning(LWLock.Policy.BARGING, 0, parker));
    }
}
