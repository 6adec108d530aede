package io.latchwork.groupcommit;

import io.latchwork.internal.Parker;
import io.latchwork.testing.Background;
import io.latchwork.testing.HandClock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Runs one caller at a time, until it sleeps, flushes or ends, and says which. A caller that is woken runs only when the
 * test lets it. One whose name starts with "virtual" stands for a virtual thread.
 */
final class SteppedCallers implements Parker {
    static final class Caller extends Thread {
        private final Background.Action call;
        private final Semaphore turn = new Semaphore(0);
        private final BlockingQueue<String> stops = new LinkedBlockingQueue<>();
        private String state = "";

        private Caller(String name, Background.Action call) {
            super(name);
            this.call = call;
            setDaemon(true);
        }

        @Override
        public void run() {
            String ending = "returned";
            try {
                call.run();
            } catch (Throwable e) {
                ending = e.getClass().getSimpleName();
            }
            stops.add(Thread.interrupted() ? ending + " with the flag" : ending);
        }

        /** Returns where it stopped last. */
        String state() {
            return state;
        }

        /** Lets it run, and returns where it stops. */
        String step() throws InterruptedException {
            turn.release();
            state = stops.take();
            return state;
        }
    }

    final HandClock clock = new HandClock();
    private final List<Caller> callers = new ArrayList<>();
    private final List<String> woken = new CopyOnWriteArrayList<>();
    private final AtomicReference<Runnable> onWakeUp = new AtomicReference<>(() -> {});
    private volatile boolean over;

    /** Starts a call, and runs it to its first stop. */
    Caller start(String name, Background.Action call) throws InterruptedException {
        Caller caller = new Caller(name, call);
        callers.add(caller);
        caller.start();
        caller.state = caller.stops.take();
        return caller;
    }

    /** Stops the current caller until its next step. */
    void stop(String where) {
        Caller self = (Caller) Thread.currentThread();
        self.stops.add(where);
        if (!over) {
            self.turn.acquireUninterruptibly();
        }
        if (over) {
            throw new CancellationException("the test is over");
        }
    }

    long flush(long upTo) {
        stop("flushes to " + upTo + (Thread.currentThread().isInterrupted() ? " with the flag" : ""));
        return upTo;
    }

    /** Returns who has been woken since the last call, in order. */
    List<String> takeWoken() {
        List<String> names = List.copyOf(woken);
        woken.clear();
        return names;
    }

    /** Has the next thread that wakes another do this first. */
    void onNextWakeUp(Runnable action) {
        onWakeUp.set(action);
    }

    /** Ends the calls that the test has left unfinished. */
    void abandon() throws InterruptedException {
        over = true;
        for (Caller caller : callers) {
            caller.turn.release();
            caller.join();
        }
    }

    @Override
    public void park(Object blocker) {
        stop("sleeps");
    }

    @Override
    public void parkNanos(Object blocker, long nanos) {
        stop("sleeps for " + TimeUnit.NANOSECONDS.toMillis(nanos) + " ms");
    }

    @Override
    public void unpark(Thread thread) {
        onWakeUp.getAndSet(() -> {}).run();
        woken.add(thread.getName());
    }

    @Override
    public long nanoTime() {
        return clock.nanoTime();
    }

    @Override
    public boolean needsCarrier(Thread thread) {
        return thread.getName().startsWith("virtual");
    }
}
