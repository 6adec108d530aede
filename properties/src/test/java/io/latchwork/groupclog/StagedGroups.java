package io.latchwork.groupclog;

import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.StagedLocks;
import io.latchwork.properties.Stage;

/** Lets the properties of other algorithms put a group or a commit log on their stage. */
public final class StagedGroups {
    private StagedGroups() {}

    public static <R, X extends Exception> GroupUpdate<R, X> on(
            Stage stage, LWLock lock, GroupUpdate.Action<R, X> action) {
        return new GroupUpdate<>(lock, action, stage, 1);
    }

    /** Starts to build a log whose pages hold four xids. */
    public static CommitLog.Builder toyLog(Stage stage) {
        return CommitLog.builder().toy(() -> StagedLocks.on(stage, LWLock.Policy.BARGING), stage);
    }
}
