package io.latchwork.waituntilfree;

import io.latchwork.internal.Parker;
import java.util.concurrent.Semaphore;

/** Keeps a thread asleep, whoever wakes it, until the test gives a permit. Its clock stands still. */
record SlowParker(Semaphore mayWake) implements Parker {
    @Override
    public void park(Object blocker) {
        mayWake.acquireUninterruptibly();
    }

    @Override
    public void parkNanos(Object blocker, long nanos) {
        park(blocker);
    }

    @Override
    public void unpark(Thread thread) {}

    @Override
    public long nanoTime() {
        return 0;
    }
}
