package io.latchwork.testing;

import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one thread that a {@link Fault} strikes, in one run of a scenario. */
public final class Victim {
    private final class Target extends Thread {
        private final Background.Action action;

        Target(Background.Action action) {
            super("victim");
            this.action = action;
        }

        Victim victim() {
            return Victim.this;
        }

        @Override
        public void run() {
            try {
                action.run();
            } catch (Throwable e) {
                thrown = e;
            }
        }
    }

    private final Fault fault;
    private int pointsToPass;
    private long safeDepth;
    private boolean spared;
    private volatile Thread thread;
    private volatile Error strike;
    private volatile Throwable thrown;

    Victim(Fault fault, int point) {
        this.fault = fault;
        pointsToPass = point;
    }

    /** Starts the victim's only action, and returns once it has ended, is asleep, or has been struck. */
    public void start(Background.Action action) {
        if (thread != null) {
            throw new IllegalStateException("a victim runs one action");
        }
        thread = new Target(action);
        thread.setDaemon(true);
        thread.start();
        while (isBusy(thread) && strike == null) {
            LockSupport.parkNanos(50_000);
        }
    }

    /** Starts the action and then {@linkplain #join joins} it. */
    public Throwable run(Background.Action action) throws InterruptedException {
        start(action);
        return join();
    }

    /** Waits for the action, and returns what it threw, or null. Fails if it threw although it was not struck. */
    public Throwable join() throws InterruptedException {
        thread.join();
        if (thrown instanceof AssertionError || (thrown != null && strike == null)) {
            throw new AssertionError("the victim threw " + thrown, thrown);
        }
        return thrown;
    }

    /** Runs a part of the victim's action in which nothing strikes, such as starting another thread. */
    public void spare(Background.Action part) throws Exception {
        if (Thread.currentThread() != thread) {
            part.run();
            return;
        }
        spared = true;
        try {
            part.run();
        } finally {
            spared = false;
        }
    }

    public boolean wasStruck() {
        return strike != null;
    }

    public Thread thread() {
        return thread;
    }

    /** Returns once a thread has ended or is asleep. */
    public static void awaitRest(Thread thread) {
        while (isBusy(thread)) {
            LockSupport.parkNanos(50_000);
        }
    }

    private static boolean isBusy(Thread thread) {
        Thread.State state = thread.getState();
        return state == Thread.State.RUNNABLE || state == Thread.State.BLOCKED;
    }

    @Override
    public String toString() {
        return strike == null
                ? "no fault"
                : Arrays.stream(strike.getStackTrace())
                        .filter(frame -> !frame.getClassName().startsWith(Victim.class.getPackageName()))
                        .map(frame -> "\n    in " + frame)
                        .collect(Collectors.joining("", fault.toString(), ""));
    }

    /** Rewritten code calls this at each allocation. */
    public static void allocate() {
        Victim victim = current();
        if (victim != null && victim.fault != Fault.FULL_STACK) {
            if (victim.strike != null && victim.fault == Fault.FULL_HEAP) {
                throw new OutOfMemoryError("injected again");
            }
            if (victim.pointsToPass-- == 0) {
                victim.strike = new OutOfMemoryError("injected");
                throw victim.strike;
            }
        }
    }

    /** Rewritten code calls this before each call that needs so many frames. */
    public static void call(int frames) {
        descend(frames, false);
    }

    /** Rewritten code calls this before each call that touches so many frames for later use. */
    public static void reserve(int frames) {
        descend(frames, true);
    }

    private static void descend(int frames, boolean reserves) {
        Victim victim = current();
        if (victim == null || victim.fault != Fault.FULL_STACK) {
            return;
        }
        long depth = StackWalker.getInstance().walk(Stream::count);
        if (depth + frames <= victim.safeDepth) {
            return;
        }
        if (victim.strike != null) {
            throw new StackOverflowError("injected again");
        }
        if (victim.pointsToPass-- == 0) {
            victim.safeDepth = Math.max(victim.safeDepth, depth);
            victim.strike = new StackOverflowError("injected");
            throw victim.strike;
        }
        if (reserves) {
            victim.safeDepth = depth + frames;
        }
    }

    private static Victim current() {
        return Thread.currentThread() instanceof Target target && !target.victim().spared ? target.victim() : null;
    }
}
