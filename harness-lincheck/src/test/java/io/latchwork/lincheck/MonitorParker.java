package io.latchwork.lincheck;

import io.latchwork.internal.Parker;

/**
 * Parks on a monitor. Lincheck's model checker lets {@code LockSupport.park} return at any time, which hides a missing
 * unpark, and it stops the clock. Here a permit must really come, and a timed park runs out at once.
 */
public final class MonitorParker implements Parker {
    private final Thread[] permits = new Thread[8];
    private long now;

    @Override
    public synchronized void park(Object blocker) {
        while (!replace(Thread.currentThread(), null)) {
            try {
                wait();
            } catch (InterruptedException e) {
                throw new IllegalStateException("no check interrupts", e);
            }
        }
    }

    @Override
    public synchronized void parkNanos(Object blocker, long nanos) {
        if (!replace(Thread.currentThread(), null)) {
            now += nanos;
        }
    }

    @Override
    public synchronized void unpark(Thread thread) {
        if (!replace(thread, thread)) {
            replace(null, thread);
        }
        notifyAll();
    }

    /** Every reading is later than the last, so that a flush seems to take time. */
    @Override
    public synchronized long nanoTime() {
        now += 1;
        return now;
    }

    private boolean replace(Thread old, Thread replacement) {
        for (int i = 0; i < permits.length; i++) {
            if (permits[i] == old) {
                permits[i] = replacement;
                return true;
            }
        }
        return false;
    }
}
