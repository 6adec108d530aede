package io.latchwork.bench;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A log whose sync takes a fixed time, and covers what was appended before it began. */
public final class SimulatedDevice {
    private final AtomicLong appended = new AtomicLong();
    private final long syncNanos;

    public SimulatedDevice(int syncMicros) {
        syncNanos = syncMicros * 1000L;
    }

    public long append() {
        return appended.incrementAndGet();
    }

    public long sync() {
        long covered = appended.get();
        long end = System.nanoTime() + syncNanos;
        for (long left = syncNanos; left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
        return covered;
    }
}
