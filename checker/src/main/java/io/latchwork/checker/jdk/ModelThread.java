package io.latchwork.checker.jdk;

import io.latchwork.checker.schedule.Heap;
import io.latchwork.checker.schedule.Strand;
import io.latchwork.checker.schedule.ThreadControl;
import io.latchwork.checker.schedule.VirtualTime;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Stands in for {@link Thread}. A virtual thread is a daemon like any other. */
public class ModelThread implements Runnable {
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
        this(task, "Thread-" + Strand.current().execution().nextThreadNumber());
    }

    public ModelThread(String name) {
        this(null, name);
    }

    public ModelThread(@Nullable Runnable task, String name) {
        this(task, ThreadControl.ofNewThread(Objects.requireNonNull(name, "name")));
        control.setDaemon(Strand.current().control().isDaemon());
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
        Strand.current().noteThatItsIdentityMatters();
        ThreadControl control = Strand.current().control();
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
        Strand.current().control().sleep(Timeouts.of(millis, nanos));
    }

    public static void sleep(Duration duration) throws InterruptedException {
        if (!duration.isNegative()) {
            Strand.current().control().sleep(TimeUnit.NANOSECONDS.convert(duration));
        }
    }

    public static boolean interrupted() {
        return Strand.current().control().clearInterrupt();
    }

    public static boolean holdsLock(Object monitor) {
        return Heap.monitor(Objects.requireNonNull(monitor)).mutex().holdCount() > 0;
    }

    public void start() {
        control.start(this::run);
    }

    @Override
    public void run() {
        if (task != null) {
            task.run();
        }
    }

    public final void join() throws InterruptedException {
        control.join(VirtualTime.FOREVER);
    }

    public final void join(long millis) throws InterruptedException {
        join(millis, 0);
    }

    public final void join(long millis, int nanos) throws InterruptedException {
        control.join(Timeouts.zeroMeansForever(millis, nanos));
    }

    public final boolean join(Duration duration) throws InterruptedException {
        return control.join(TimeUnit.NANOSECONDS.convert(duration));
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
        if (state == Thread.State.RUNNABLE && control != Strand.current().control()) {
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
    public String toString() {
        return "Thread[" + control.name() + "]";
    }
}
