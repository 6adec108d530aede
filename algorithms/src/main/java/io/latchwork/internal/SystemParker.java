package io.latchwork.internal;

import java.util.concurrent.locks.LockSupport;

final class SystemParker implements Parker {
    static final Parker INSTANCE = new SystemParker();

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
        LockSupport.parkNanos(blocker, nanos);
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
