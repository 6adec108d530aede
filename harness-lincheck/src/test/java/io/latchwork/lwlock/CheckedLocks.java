package io.latchwork.lwlock;

import io.latchwork.internal.Parker;

/** Lets the checks of other algorithms choose how their lock waits. */
public final class CheckedLocks {
    private CheckedLocks() {}

    /** Returns a lock that does not spin, so that waiters reach the queue. */
    public static LWLock of(LWLock.Policy policy, Parker parker) {
        return new LWLock(new Tuning(policy, 0, parker));
    }
}
