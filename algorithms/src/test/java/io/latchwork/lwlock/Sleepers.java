package io.latchwork.lwlock;

import io.latchwork.internal.Parker;
import io.latchwork.internal.Stopwatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;

/**
 * A parker under which named calls run one at a time. A call that parks stays parked, even if it is woken, until the test
 * resumes it. One whose name starts with {@code v} stands for a virtual thread.
 */
public final class Sleepers implements Parker, AutoCloseable {
    /** The outcome of a call that has parked. */
    public static final String ASLEEP = "asleep";

    private final Map<String, Sleeper> sleepers = new HashMap<>();
    private final List<String> woken = new ArrayList<>();
    private final Semaphore testsTurn = new Semaphore(0);
    private Object outcome;
    private boolean closed;

    private final class Sleeper extends Thread {
        final Callable<?> call;
        final Semaphore turn = new Semaphore(0);
        Runnable beforeTimeIsUp;
        long timeout;
        boolean ended;

        Sleeper(String name, Callable<?> call) {
            super(name);
            this.call = call;
            setDaemon(true);
        }

        @Override
        public void run() {
            try {
                outcome = call.call();
            } catch (Throwable thrown) {
                outcome = thrown;
            }
            ended = true;
            testsTurn.release();
        }
    }

    /** Returns a lock that waits through this parker, and does not spin. */
    public LWLock lock(LWLock.Policy policy) {
        return new LWLock(new Tuning(policy, 0, this, Stopwatch.STOPPED));
    }

    /** Starts a call, and returns what it returned or threw, or {@link #ASLEEP}. */
    public Object start(String name, Callable<?> call) throws InterruptedException {
        Sleeper sleeper = new Sleeper(name, call);
        sleepers.put(name, sleeper);
        sleeper.start();
        testsTurn.acquire();
        return outcome;
    }

    /** Lets a parked call go on, and returns like {@link #start}. */
    public Object resume(String name) throws InterruptedException {
        Sleeper sleeper = sleepers.get(name);
        if (sleeper.ended) {
            throw new AssertionError(name + " has ended");
        }
        sleeper.turn.release();
        testsTurn.acquire();
        return outcome;
    }

    public Object interrupt(String name) throws InterruptedException {
        sleepers.get(name).interrupt();
        return resume(name);
    }

    /** Ends a timed wait. The step runs after the waiter's last look for a signal, so one that it sends comes too late. */
    public Object expire(String name, Runnable meanwhile) throws InterruptedException {
        sleepers.get(name).beforeTimeIsUp = meanwhile;
        return resume(name);
    }

    /** Returns how long a call last asked to sleep. */
    public Duration timeoutOf(String name) {
        return Duration.ofNanos(sleepers.get(name).timeout);
    }

    /** Returns the names of those woken since the last call, in order. */
    public String takeWoken() {
        String names = String.join(" ", woken);
        woken.clear();
        return names;
    }

    @Override
    public void park(Object blocker) {
        if (!(Thread.currentThread() instanceof Sleeper sleeper)) {
            throw new AssertionError("a call that must not wait parked on " + blocker);
        }
        outcome = ASLEEP;
        testsTurn.release();
        sleeper.turn.acquireUninterruptibly();
        if (closed) {
            throw new IllegalStateException("dismissed");
        }
    }

    @Override
    public void parkNanos(Object blocker, long nanos) {
        if (Thread.currentThread() instanceof Sleeper sleeper) {
            sleeper.timeout = nanos;
        }
        park(blocker);
    }

    @Override
    public void unpark(Thread thread) {
        woken.add(thread.getName());
    }

    @Override
    public long nanoTime() {
        if (Thread.currentThread() instanceof Sleeper sleeper && sleeper.beforeTimeIsUp != null) {
            sleeper.beforeTimeIsUp.run();
            return Long.MAX_VALUE / 2;
        }
        return 0;
    }

    @Override
    public boolean needsCarrier(Thread thread) {
        return thread.getName().startsWith("v");
    }

    /** Ends the calls that are still parked. Others may be started afterwards. */
    @Override
    public void close() {
        closed = true;
        for (Sleeper sleeper : sleepers.values()) {
            if (!sleeper.ended) {
                sleeper.turn.release();
                testsTurn.acquireUninterruptibly();
            }
        }
        closed = false;
    }
}
