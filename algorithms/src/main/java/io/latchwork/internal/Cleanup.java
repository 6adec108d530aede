package io.latchwork.internal;

import io.latchwork.lwlock.LWLock;

/** Takes locks for code that releases or closes, and so must get through even when the heap is full. */
public final class Cleanup {
    private Cleanup() {}

    /** Like {@link LWLock#lockExclusive}, but polls the lock if there is no memory for a place in its queue. */
    @SuppressWarnings("ThreadPriorityCheck") // the yield is for speed, not for correctness
    public static void lockExclusive(LWLock lock) {
        try {
            lock.lockExclusive();
        } catch (OutOfMemoryError cannotQueue) {
            while (!lock.tryLockExclusive()) {
                Thread.yield();
            }
        }
    }
}
