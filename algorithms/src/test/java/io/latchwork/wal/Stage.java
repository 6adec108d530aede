package io.latchwork.wal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Parker;
import io.latchwork.testing.Background;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;

/**
 * A parker whose clock moves, and whose sleepers go on, only when the test says so. It knows the threads that {@link
 * #start} makes, and those that they make. These must sleep through nothing else.
 */
final class Stage implements Parker, AutoCloseable {
    private static final long FOREVER = Long.MAX_VALUE;
    private static final int ENDLESS = 2000;
    private static final int QUICK_LOOKS = 50;
    private static final long SPINNING_NANOS = 300_000_000;

    private final List<Throwable> uncaught = new CopyOnWriteArrayList<>();
    private final ThreadGroup group = new ThreadGroup("stage") {
        @Override
        public void uncaughtException(Thread thread, Throwable thrown) {
            uncaught.add(thrown);
        }
    };
    private final Map<Thread, Long> deadlines = new LinkedHashMap<>();
    private final Set<Thread> permits = new HashSet<>();
    private long now = 1L << 50;
    private volatile boolean over;

    /** Starts a call, and {@linkplain #run runs}. */
    Thread start(Background.Action action) {
        Thread thread = new Thread(group, () -> {
            try {
                action.run();
            } catch (Exception e) {
                uncaught.add(e);
            }
        });
        thread.start();
        run();
        return thread;
    }

    /** Moves the clock, and {@linkplain #run runs}. */
    void pass(long nanos) {
        moveTheClock(nanos);
        run();
    }

    synchronized void moveTheClock(long nanos) {
        now += nanos;
    }

    /** Lets the sleepers that are due go on, one at a time, until all threads sleep or have ended. */
    void run() {
        for (int turns = 0; ; turns++) {
            awaitRest();
            assertEquals(List.of(), uncaught);
            assertTrue(turns < ENDLESS, "the threads never stay asleep");
            if (!releaseOne()) {
                return;
            }
        }
    }

    List<Thread> threads() {
        Thread[] threads = new Thread[2 * Couriers.MOST_COURIERS];
        return new ArrayList<>(Arrays.asList(threads).subList(0, group.enumerate(threads)));
    }

    synchronized boolean someoneHasATimeout() {
        return deadlines.values().stream().anyMatch(deadline -> deadline != FOREVER);
    }

    /** Ends the threads that a failed test has left, by making them fail in their next call on the parker. */
    @Override
    public void close() {
        over = true;
        threads().forEach(LockSupport::unpark);
    }

    @Override
    public void park(Object blocker) {
        sleepUntil(FOREVER);
    }

    @Override
    public void parkNanos(Object blocker, long nanos) {
        sleepUntil(nanoTime() + nanos);
    }

    @Override
    public synchronized void unpark(Thread thread) {
        permits.add(thread);
    }

    @Override
    public synchronized long nanoTime() {
        assertFalse(over);
        return now;
    }

    private void sleepUntil(long deadline) {
        Thread self = Thread.currentThread();
        assertEquals(group, self.getThreadGroup(), "the test's own thread would wait");
        boolean interrupted = Thread.interrupted();
        synchronized (this) {
            deadlines.put(self, interrupted ? now : deadline);
        }
        while (isAsleep(self)) {
            assertFalse(over);
            LockSupport.park(this);
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            self.interrupt();
        }
    }

    private synchronized boolean isAsleep(Thread thread) {
        return deadlines.containsKey(thread);
    }

    private synchronized boolean releaseOne() {
        for (Thread sleeper : deadlines.keySet()) {
            if (permits.remove(sleeper) || deadlines.get(sleeper) <= now) {
                deadlines.remove(sleeper);
                LockSupport.unpark(sleeper);
                return true;
            }
        }
        return false;
    }

    /** A thread that spins where it should sleep shows by its processor time, which does not depend on the load. */
    @SuppressWarnings("deprecation") // JDK 17 has no threadId
    private void awaitRest() {
        Map<Thread, Long> began = new LinkedHashMap<>();
        long classes = 0;
        for (int looks = 0; ; looks++) {
            List<Thread> busy;
            synchronized (this) {
                busy = threads();
                busy.removeAll(deadlines.keySet());
            }
            if (busy.isEmpty()) {
                return;
            }
            if (looks >= QUICK_LOOKS) {
                long loaded = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
                if (loaded != classes) { // loading them is honest work
                    classes = loaded;
                    began.clear();
                }
                for (Thread thread : busy) {
                    long used = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
                    assertTrue(used - began.computeIfAbsent(thread, first -> used) < SPINNING_NANOS, thread + " spins");
                }
            }
            LockSupport.parkNanos(20_000L * Math.min(looks + 1, 100));
        }
    }
}
