package io.latchwork.internal;

import java.util.concurrent.locks.LockSupport;

final class SystemParker implements Parker {
    static final Parker INSTANCE = new SystemParker();

    /** Loading a class takes memory and stack, so these must not be left until others depend on a thread. */
    @SuppressWarnings("UnusedVariable")
    private static final Object[] LOADED_AHEAD = {
        Ending.GRANTED, Patience.FOREVER, Waiter.class, Cleanup.class, Math.class, System.class, Thread.class
    };

    static {
        // Does nothing but link LockSupport. A class loader may park, and so would use up the permit if this were
        // left until a waiter has tested its flag (JDK-8074773).
        LockSupport.unpark(null);
    }

    private SystemParker() {}

    @Override
    public void park(Object blocker) {
        LockSupport.park(blocker);
    }

    @Override
    public void parkNanos(Object blocker, long nanos) {
        try {
            LockSupport.parkNanos(blocker, nanos);
        } catch (OutOfMemoryError noTimer) {
            // A virtual thread allocates its timer. The caller is in a queue by now, and takes this as an early return.
        }
    }

    @Override
    public void unpark(Thread thread) {
        LockSupport.unpark(thread);
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }
}
