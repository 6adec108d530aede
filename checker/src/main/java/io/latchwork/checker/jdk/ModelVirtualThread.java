package io.latchwork.checker.jdk;

import io.latchwork.checker.runtime.ThreadControl;
import org.jspecify.annotations.Nullable;

/** A virtual thread: a daemon that gets a turn whenever any thread could, and that is joined by parking. */
final class ModelVirtualThread extends ModelThread {
    private final Runnable task;

    ModelVirtualThread(Runnable task, @Nullable String name) {
        super(null, inherit(ThreadControl.ofNewThread(name == null ? "" : name, true, Thread.NORM_PRIORITY), true));
        this.task = task;
    }

    /** Its {@code run} does nothing, as in the JDK. */
    @Override
    void runInItsOwnThread() {
        task.run();
    }
}
