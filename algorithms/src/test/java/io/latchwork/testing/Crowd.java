package io.latchwork.testing;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Parker;
import java.time.Duration;
import java.util.BitSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.IntPredicate;

/**
 * A parker under which tens of thousands of calls wait at once, on one thread with a deep stack: a call that parks starts
 * the next from inside {@link #park}. When all sleep, the test has its turn, and then they go on from last to first. One
 * that parks again was not woken. It times out if it can, and otherwise fails the test.
 */
public final class Crowd implements Parker {
    /** A little more than 16 bits can count. */
    public static final int LARGE = (1 << 16) + 100;

    public static final Duration TIMEOUT = Duration.ofHours(1);

    private static final long STACK_FOR_A_CALL = 4096;
    private static final int NOBODY = -1;

    private final Parker others;
    private final BitSet parked = new BitSet();
    private final BitSet expired = new BitSet();
    private IntPredicate virtual = number -> false;
    private IntPredicate late = number -> false;
    private Background.Numbered call;
    private Background.Action whenAllSleep;
    private Thread thread;
    private int size;
    private int current = NOBODY;
    private int wakeUps;

    public Crowd() {
        this(Parker.system());
    }

    /** Leaves the threads that are not in the crowd to another parker. */
    public Crowd(Parker others) {
        this.others = others;
    }

    /** Says which calls stand for virtual threads. */
    public void virtual(IntPredicate which) {
        virtual = which;
    }

    /** Says which timed calls run out of time just as they are woken, too late to see their signal. */
    public void late(IntPredicate which) {
        late = which;
    }

    /** Makes the calls, which are numbered from 0 and must all wait, and returns when all have ended. */
    public void gather(int size, Background.Numbered call, Background.Action whenAllSleep) throws Exception {
        this.size = size;
        this.call = call;
        this.whenAllSleep = whenAllSleep;
        parked.clear();
        expired.clear();
        FutureTask<Void> all = new FutureTask<>(this::startTheNext, null);
        thread = new Thread(null, all, "crowd", (size + 1024) * STACK_FOR_A_CALL);
        thread.setDaemon(true);
        thread.start();
        try {
            all.get();
        } catch (ExecutionException e) {
            throw new AssertionError(e.getCause().toString(), e.getCause());
        }
    }

    /** Returns how many wake-ups the crowd was sent since the last call. */
    public int takeWakeUps() {
        int count = wakeUps;
        wakeUps = 0;
        return count;
    }

    /** Returns whether a call has slept until its timeout. */
    public boolean hasExpired(int number) {
        return expired.get(number);
    }

    private void startTheNext() {
        int number = ++current;
        try {
            if (number == size) {
                whenAllSleep.run();
            } else {
                call.run(number);
                assertTrue(parked.get(number), "a call ended without waiting");
            }
        } catch (Exception e) {
            throw new AssertionError("call " + number + " of " + size + " failed", e);
        }
        current--;
    }

    @Override
    public void park(Object blocker) {
        if (Thread.currentThread() != thread) {
            others.park(blocker);
        } else if (current == size || parked.get(current)) {
            throw new AssertionError("call " + current + " of " + size + " is stranded on " + blocker);
        } else {
            parked.set(current);
            startTheNext();
        }
    }

    @Override
    public void parkNanos(Object blocker, long nanos) {
        if (Thread.currentThread() != thread) {
            others.parkNanos(blocker, nanos);
        } else if (parked.get(current)) {
            expired.set(current);
        } else if (late.test(current)) {
            parked.set(current); // it looks for its signal once more, and then stops in nanoTime
        } else {
            park(blocker);
        }
    }

    @Override
    public void unpark(Thread sleeper) {
        if (sleeper == thread) {
            wakeUps++;
        } else {
            others.unpark(sleeper);
        }
    }

    /** Each call has a time of its own, so that one can time out alone. */
    @Override
    public long nanoTime() {
        if (Thread.currentThread() != thread) {
            return others.nanoTime();
        }
        if (parked.get(current) && late.test(current) && !expired.get(current)) {
            expired.set(current);
            startTheNext();
        }
        return expired.get(current) ? TIMEOUT.toNanos() : 0;
    }

    @Override
    public boolean needsCarrier(Thread caller) {
        return caller == thread ? virtual.test(current) : others.needsCarrier(caller);
    }
}
