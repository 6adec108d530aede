package io.latchwork.checker.jdk;

import io.latchwork.checker.runtime.ThreadControl;
import io.latchwork.checker.runtime.VirtualTime;
import org.jspecify.annotations.Nullable;

/** Stands in for {@link java.util.concurrent.locks.LockSupport}. */
public final class ModelLockSupport {
    private ModelLockSupport() {}

    public static void unpark(@Nullable ModelThread thread) {
        if (thread != null) {
            thread.control.unpark();
        }
    }

    public static void park() {
        park(null);
    }

    public static void park(@Nullable Object blocker) {
        parkNanos(blocker, VirtualTime.FOREVER);
    }

    public static void parkNanos(long nanos) {
        parkNanos(null, nanos);
    }

    public static void parkNanos(@Nullable Object blocker, long nanos) {
        if (nanos > 0) {
            ThreadControl.current().park(blocker, nanos);
        }
    }

    public static void parkUntil(long epochMillis) {
        parkUntil(null, epochMillis);
    }

    /** Unlike {@code parkNanos}, it takes the permit even if no time is left. */
    public static void parkUntil(@Nullable Object blocker, long epochMillis) {
        ThreadControl.current().park(blocker, Timeouts.until(epochMillis));
    }

    public static void setCurrentBlocker(@Nullable Object blocker) {}

    /** For the JDK's read-write lock. */
    public static long getThreadId(ModelThread thread) {
        return thread.threadId();
    }
}
