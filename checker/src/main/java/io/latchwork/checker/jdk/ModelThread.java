package io.latchwork.checker.jdk;

import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Monitors;
import io.latchwork.checker.runtime.Strand;
import io.latchwork.checker.runtime.ThreadControl;
import io.latchwork.checker.runtime.ThreadFacts;
import io.latchwork.checker.runtime.VirtualTime;
import io.latchwork.checker.runtime.WaitSet;
import io.latchwork.checker.runtime.Waits;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Stands in for {@link Thread}. A virtual thread is a daemon like any other. */
public class ModelThread implements Runnable, Monitors.OfThread {
    /** Stands in for its namesake, but is never called: an exception that ends a thread fails the execution. */
    @FunctionalInterface
    public interface UncaughtExceptionHandler {
        void uncaughtException(ModelThread thread, Throwable thrown);
    }

    /** Stands in for its namesake of JDK 21. */
    public interface Builder {
        /** Stands in for its namesake. */
        interface OfPlatform extends Builder {
            @Override
            OfPlatform name(String name);

            @Override
            OfPlatform name(String prefix, long start);

            OfPlatform daemon(boolean on);

            OfPlatform daemon();
        }

        /** Stands in for its namesake. */
        interface OfVirtual extends Builder {
            @Override
            OfVirtual name(String name);

            @Override
            OfVirtual name(String prefix, long start);
        }

        Builder name(String name);

        Builder name(String prefix, long start);

        ModelThread unstarted(Runnable task);

        ModelThread start(Runnable task);

        ModelThreadFactory factory();
    }

    /** Under the name by which the JDK's striped counters look for it. */
    public int threadLocalRandomProbe;

    final ThreadControl control;
    boolean virtual;
    private final @Nullable Runnable task;
    private final long id;
    private int priority = Thread.NORM_PRIORITY;
    private @Nullable UncaughtExceptionHandler handler;

    public ModelThread() {
        this((Runnable) null);
    }

    public ModelThread(@Nullable Runnable task) {
        this(task, ThreadControl.ofNewThread(null));
        control.setDaemon(ThreadControl.current().isDaemon());
    }

    public ModelThread(String name) {
        this(null, name);
    }

    public ModelThread(@Nullable Runnable task, String name) {
        this(task, ThreadControl.ofNewThread(Objects.requireNonNull(name, "name")));
        control.setDaemon(ThreadControl.current().isDaemon());
    }

    public ModelThread(@Nullable ThreadGroup group, @Nullable Runnable task, String name) {
        this(task, name);
    }

    public ModelThread(@Nullable ThreadGroup group, @Nullable Runnable task, String name, long stackSize) {
        this(task, name);
    }

    @SuppressWarnings("this-escape")
    private ModelThread(@Nullable Runnable task, ThreadControl control) {
        this.task = task;
        this.control = control;
        this.id = control.number();
        this.threadLocalRandomProbe = (int) id;
        control.setFacade(this);
    }

    public static ModelThread currentThread() {
        ThreadControl control = ThreadControl.current();
        return control.facade() instanceof ModelThread thread ? thread : new ModelThread(null, control);
    }

    public static Builder.OfPlatform ofPlatform() {
        return new ThreadBuilder(false);
    }

    public static Builder.OfVirtual ofVirtual() {
        return new ThreadBuilder(true);
    }

    public static ModelThread startVirtualThread(Runnable task) {
        return ofVirtual().start(task);
    }

    /** A hint that changes nothing: the search tries every switch that matters. */
    @SuppressWarnings("NamedLikeContextualKeyword")
    public static void yield() {}

    public static void onSpinWait() {}

    public static void sleep(long millis) throws InterruptedException {
        sleep(millis, 0);
    }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        ThreadControl.current().sleep(Timeouts.of(millis, nanos));
    }

    public static void sleep(Duration duration) throws InterruptedException {
        if (!duration.isNegative()) {
            ThreadControl.current().sleep(TimeUnit.NANOSECONDS.convert(duration));
        }
    }

    public static boolean interrupted() {
        return ThreadControl.current().clearInterrupt();
    }

    public static boolean holdsLock(Object monitor) {
        return Monitors.of(Objects.requireNonNull(monitor)).mutex().holdCount() > 0;
    }

    public void start() {
        control.start(() -> {
            run();
            end();
        });
    }

    @Override
    public void run() {
        if (task != null) {
            task.run();
        }
    }

    public final void join() throws InterruptedException {
        awaitEnd(VirtualTime.FOREVER);
    }

    public final void join(long millis) throws InterruptedException {
        join(millis, 0);
    }

    public final void join(long millis, int nanos) throws InterruptedException {
        awaitEnd(Timeouts.zeroMeansForever(millis, nanos));
    }

    public final boolean join(Duration duration) throws InterruptedException {
        return awaitEnd(TimeUnit.NANOSECONDS.convert(duration));
    }

    public void interrupt() {
        control.interrupt();
    }

    public boolean isInterrupted() {
        return control.isInterrupted();
    }

    public final boolean isAlive() {
        return control.state() == Thread.State.RUNNABLE;
    }

    public Thread.State getState() {
        Thread.State state = control.state();
        if (state == Thread.State.RUNNABLE && control != ThreadControl.current()) {
            throw Strand.current().unsupported("java.lang.Thread.getState of another live thread");
        }
        return state;
    }

    public final String getName() {
        return control.name();
    }

    public final void setName(String name) {
        control.rename(Objects.requireNonNull(name, "name"));
    }

    public final boolean isDaemon() {
        return control.isDaemon();
    }

    public final void setDaemon(boolean on) {
        if (isAlive()) {
            throw new IllegalThreadStateException();
        }
        control.setDaemon(on);
    }

    public final boolean isVirtual() {
        return virtual;
    }

    public final int getPriority() {
        return priority;
    }

    public final void setPriority(int newPriority) {
        priority = newPriority;
    }

    public long getId() {
        return id;
    }

    public final long threadId() {
        return id;
    }

    public final @Nullable ThreadGroup getThreadGroup() {
        return null;
    }

    public @Nullable UncaughtExceptionHandler getUncaughtExceptionHandler() {
        return handler;
    }

    public void setUncaughtExceptionHandler(@Nullable UncaughtExceptionHandler newHandler) {
        handler = newHandler;
    }

    @Override
    public final ThreadFacts latchworkFacts() {
        return control;
    }

    /** Returns false on a timeout. */
    final boolean awaitEnd(long nanos) throws InterruptedException {
        if (Monitors.ofThreadsMatter() && !virtual) {
            return awaitEndOnMonitor(nanos);
        }
        // It looks at the interrupt flag only if it has to wait.
        return !control.hasStarted()
                || (ThreadControl.current().isInterrupted() && !isAlive())
                || Waits.interruptibly(control.ending(), nanos);
    }

    private boolean awaitEndOnMonitor(long nanos) throws InterruptedException {
        WaitSet monitor = Monitors.of(this);
        monitor.mutex().lock();
        try {
            while (isAlive()) {
                if (!monitor.await(nanos)) {
                    return !isAlive();
                }
            }
            return true;
        } finally {
            Hooks.monitorExit(this);
        }
    }

    private void end() {
        if (Monitors.ofThreadsMatter() && !virtual) {
            WaitSet monitor = Monitors.of(this);
            monitor.mutex().lock();
            control.end();
            monitor.signalAll();
            monitor.mutex().unlock();
        } else {
            control.end();
        }
    }

    @Override
    public String toString() {
        return "Thread[" + control.name() + "]";
    }
}
