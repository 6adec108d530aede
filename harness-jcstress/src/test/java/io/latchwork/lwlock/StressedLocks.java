package io.latchwork.lwlock;

import io.latchwork.jcstress.Cast;

/** Lets the tests of other algorithms give their lock a cast. */
public final class StressedLocks {
    private StressedLocks() {}

    /** Returns a lock that does not spin, so that waiters reach the queue. */
    public static LWLock of(LWLock.Policy policy, Cast cast) {
        return new LWLock(new Tuning(policy, 0, cast));
    }
}
