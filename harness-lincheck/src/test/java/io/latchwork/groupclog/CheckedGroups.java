package io.latchwork.groupclog;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock;

/** Lets the checks of other algorithms choose how their group waits. */
public final class CheckedGroups {
    private CheckedGroups() {}

    /** Returns one that does not spin, so that callers reach the list. */
    public static <R, X extends Exception> GroupUpdate<R, X> of(
            LWLock lock, GroupUpdate.Action<R, X> action, Parker parker) {
        return new GroupUpdate<>(lock, action, parker, 0);
    }
}
