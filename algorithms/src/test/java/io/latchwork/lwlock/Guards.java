package io.latchwork.lwlock;

import io.latchwork.internal.Parker;

/** Locks for the tests of other algorithms, which decide what happens when a thread finds one busy. */
public final class Guards {
    private Guards() {}

    /** Returns a lock that does not spin. */
    public static LWLock sleepingThrough(Parker parker) {
        return new LWLock(new Tuning(LWLock.Policy.BARGING, 0, parker));
    }
}
