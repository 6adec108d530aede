package io.latchwork.testing;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * A call on a thread of its own. Whoever waits for it fails, with the call's stack, once the call has been stranded: its
 * thread is asleep, and neither it nor any other such call has run at all for ten seconds.
 */
public final class Background<T> {
    /** A call with no result. */
    public interface Action {
        void run() throws Exception;
    }

    /** The work of one of several threads. */
    public interface Numbered {
        void run(int number) throws Exception;
    }

    private static final long STRANDED_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final Set<Thread> RUNNING = ConcurrentHashMap.newKeySet();

    private final FutureTask<T> task;
    private final Thread thread;

    private Background(ThreadFactory threads, Callable<T> call) {
        task = new FutureTask<>(call);
        thread = threads.newThread(() -> {
            RUNNING.add(Thread.currentThread());
            task.run();
            RUNNING.remove(Thread.currentThread());
        });
        thread.setDaemon(true);
        thread.start();
    }

    public static <T> Background<T> call(Callable<T> call) {
        return new Background<>(Thread::new, call);
    }

    public static Background<Boolean> run(Action action) {
        return run(Thread::new, action);
    }

    /** Starts a call, and returns once it sleeps with no timeout. A backend has run its deadlock check by then. */
    public static Background<?> waiting(Action action) {
        Background<?> waiter = run(action);
        waiter.pollUntil(() -> waiter.thread.getState() == Thread.State.WAITING);
        return waiter;
    }

    /** The result is whether the interrupt flag was set at the end. */
    private static Background<Boolean> run(ThreadFactory threads, Action action) {
        return new Background<>(threads, () -> {
            action.run();
            return Thread.interrupted();
        });
    }

    public static void together(ThreadFactory threads, int count, Numbered work) throws Exception {
        List<Background<?>> all = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int number = i;
            all.add(run(threads, () -> work.run(number)));
        }
        for (Background<?> each : all) {
            each.result();
        }
    }

    /** Returns once the call is asleep, and has noticed any interrupt. */
    public Background<T> asleep() {
        pollUntil(() -> !thread.isInterrupted() && isAsleep());
        return this;
    }

    private boolean isAsleep() {
        Thread.State state = thread.getState();
        return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
    }

    private void pollUntil(BooleanSupplier condition) {
        for (long pause = 50_000; !condition.getAsBoolean(); pause = Math.min(pause + pause / 8, LONGEST_PAUSE_NANOS)) {
            assertFalse(task.isDone(), "the call ended instead of waiting");
            assertFalse(Thread.currentThread().isInterrupted(), "the test was interrupted");
            LockSupport.parkNanos(pause);
        }
    }

    public Thread thread() {
        return thread;
    }

    public boolean isDone() {
        return task.isDone();
    }

    public T result() throws InterruptedException, ExecutionException {
        for (long worked = -1; ; ) {
            try {
                return task.get(worked < 0 ? STRANDED_NANOS / 20 : STRANDED_NANOS, TimeUnit.NANOSECONDS);
            } catch (TimeoutException stillGoing) {
                long before = worked;
                worked = workOfTheOtherCalls();
                if (before >= 0 && worked == before && isAsleep()) {
                    AssertionError stranded = new AssertionError("a call has been stranded for ten seconds");
                    stranded.setStackTrace(thread.getStackTrace());
                    throw stranded;
                }
            }
        }
    }

    /** Returns their processor time, or -1 if one of them is on a virtual thread, whose time is not known. */
    @SuppressWarnings("deprecation") // JDK 17 has no threadId
    private static long workOfTheOtherCalls() {
        long sum = 0;
        for (Thread other : RUNNING) {
            long nanos = ManagementFactory.getThreadMXBean().getThreadCpuTime(other.getId());
            if (nanos < 0) {
                return -1;
            }
            sum += other.equals(Thread.currentThread()) ? 0 : nanos;
        }
        return sum;
    }

    public Throwable thrown() {
        return assertThrows(ExecutionException.class, this::result).getCause();
    }
}
