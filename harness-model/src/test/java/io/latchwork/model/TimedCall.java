package io.latchwork.model;

import io.latchwork.internal.Parker;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/**
 * A scenario for OnTime: in virtual time a timed call gives up no sooner than its timeout, and returns no later. Part way
 * through, the caller is woken, and what is in its way changes. So a timeout that starts again then is seen. The
 * algorithm must park through the scenario, which passes every call on to the real parker.
 */
public abstract class TimedCall implements Callable<String>, PassingParker {
    /** A stretch of time for which the main thread is to stand in the caller's way. */
    public interface Stretch {
        void pass() throws InterruptedException;
    }

    protected static final Duration TIMEOUT = Duration.ofSeconds(1);

    private static final long FIRST_STRETCH_MILLIS = 400;

    /** Each reading of the clock takes a little time. */
    private static final Duration SLACK = Duration.ofNanos(10_000);

    private final CountDownLatch callerWaits = new CountDownLatch(1);

    /** Counting keeps the checker from taking the caller's loop for one that waits for time to pass, and passing some. */
    private int timedParks;

    private String outcome = "";

    /** Explores the scenario without jumps of the clock, which stand for a thread that was held up and so is late. */
    public static Model model(Class<? extends TimedCall> scenario) {
        return Model.of(scenario).options(checker -> checker.clockJumps(0)).goals("gave up");
    }

    /** Makes the call with {@link #TIMEOUT}, lets go of what it got, and returns false or throws if it gave up. */
    protected abstract boolean attempt() throws Exception;

    /** Blocks the call during the first stretch, and during the second again or by other means. */
    protected abstract void obstruct(Stretch first, Stretch second) throws Exception;

    @Override
    public final String call() throws Exception {
        Thread caller = new Thread(this::measure, "caller");
        obstruct(
                () -> {
                    caller.start();
                    callerWaits.await();
                    Thread.sleep(FIRST_STRETCH_MILLIS);
                    LockSupport.unpark(caller);
                },
                caller::join);
        caller.join();
        return outcome;
    }

    @Override
    public final void parkNanos(Object blocker, long nanos) {
        if (timedParks++ == 0) {
            callerWaits.countDown();
        }
        Parker.system().parkNanos(blocker, nanos);
    }

    private void measure() {
        long start = System.nanoTime();
        boolean succeeded;
        try {
            succeeded = attempt();
        } catch (TimeoutException e) {
            succeeded = false;
        } catch (Exception e) {
            throw new AssertionError("the call threw " + e, e);
        }
        long nanos = System.nanoTime() - start;
        outcome = succeeded ? "succeeded" : "gave up";
        if (nanos > TIMEOUT.plus(SLACK).toNanos() || (!succeeded && nanos < TIMEOUT.toNanos())) {
            throw new AssertionError(
                    "OnTime: a call with a timeout of " + TIMEOUT.toNanos() + " ns " + outcome + " after " + nanos);
        }
    }
}
