package io.latchwork.lwlock;

import io.latchwork.internal.Parker;

/** Gives the tests of other packages a lock that waits through their parker, and does not spin. */
public final class ParkedLocks {
    private ParkedLocks() {}

    public static LWLock of(LWLock.Policy policy, Parker parker) {
        return new LWLock(new Tuning(policy, 0, parker));
    }
}
