package io.latchwork.checker.runtime;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The right to run, as one real thread waits for it. Of an interpreter's threads only the one that holds it runs. */
final class Baton {
    /** Enough for the baton to come back in a small scenario. */
    private static final long YIELD_NANOS = 100_000;

    /** A yield this slow gave the core to another program. */
    private static final long SLOW_YIELD_NANOS = 500_000;

    private static final int PARK_FACTOR = 16;
    private static final long MAX_PARK_PERIOD_NANOS = 200_000_000;

    /** What the batons of one interpreter have in common. */
    static final class Track {
        volatile boolean closed;
        private volatile long parkUntil = System.nanoTime();
    }

    private final Track track;
    private volatile @Nullable Object message;
    private volatile @Nullable Thread parked;

    Baton(Track track) {
        this.track = track;
    }

    void pass(Object newMessage) {
        message = newMessage;
        wake();
    }

    void wake() {
        LockSupport.unpark(parked);
    }

    /** Takes the message that has been waited for. */
    void clear() {
        message = null;
    }

    /**
     * Returns the message, or null once the track is closed. On idle cores, yielding passes the baton three times as
     * fast as parking does; on busy ones it is a hundred times as slow. So threads yield until that proves slow.
     */
    @SuppressWarnings("ThreadPriorityCheck") // only speed depends on the yield
    @Nullable
    Object await() {
        long start = System.nanoTime();
        long now = start;
        while (message == null && now - start < YIELD_NANOS && now - track.parkUntil > 0) {
            long before = now;
            Thread.yield();
            now = System.nanoTime();
            if (now - before > SLOW_YIELD_NANOS) {
                track.parkUntil = now + Math.min((now - before) * PARK_FACTOR, MAX_PARK_PERIOD_NANOS);
            }
        }
        if (message == null) {
            parked = Thread.currentThread();
            while (message == null && !track.closed) {
                LockSupport.park(this);
            }
            parked = null;
        }
        return track.closed ? null : message;
    }
}
