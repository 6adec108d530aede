package io.latchwork.checker.jdk;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.runtime.Accesses;
import io.latchwork.checker.runtime.ForeignCalls;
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

/** Stands in for {@link Thread}. */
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

            OfPlatform priority(int priority);

            OfPlatform stackSize(long bytes);

            @Override
            OfPlatform uncaughtExceptionHandler(UncaughtExceptionHandler handler);
        }

        /** Stands in for its namesake. */
        interface OfVirtual extends Builder {
            @Override
            OfVirtual name(String name);

            @Override
            OfVirtual name(String prefix, long start);

            @Override
            OfVirtual uncaughtExceptionHandler(UncaughtExceptionHandler handler);
        }

        Builder name(String name);

        Builder name(String prefix, long start);

        Builder uncaughtExceptionHandler(UncaughtExceptionHandler handler);

        ModelThread unstarted(Runnable task);

        ModelThread start(Runnable task);

        ModelThreadFactory factory();
    }

    private static final String DEFAULT_HANDLER = "default handler";

    /** Every thread is in this group. */
    private static final ThreadGroup GROUP = new ThreadGroup("main");

    private static final ClassValue<Boolean> OVERRIDES_INTERRUPT = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            try {
                return type.getMethod("interrupt").getDeclaringClass() != ModelThread.class;
            } catch (NoSuchMethodException e) {
                throw new LinkageError(type + " has no interrupt", e);
            }
        }
    };

    /** Under the name by which the JDK's striped counters look for it. */
    public int threadLocalRandomProbe;

    final ThreadControl control;
    private final @Nullable Runnable task;
    private final long id;

    public ModelThread() {
        this((Runnable) null);
    }

    public ModelThread(@Nullable Runnable task) {
        this(task, inheriting(null, true));
    }

    public ModelThread(String name) {
        this((Runnable) null, name);
    }

    public ModelThread(@Nullable Runnable task, String name) {
        this(task, inheriting(Objects.requireNonNull(name, "name"), true));
    }

    public ModelThread(@Nullable ThreadGroup group, @Nullable Runnable task) {
        this(task);
    }

    public ModelThread(@Nullable ThreadGroup group, String name) {
        this(name);
    }

    public ModelThread(@Nullable ThreadGroup group, @Nullable Runnable task, String name) {
        this(task, name);
    }

    public ModelThread(@Nullable ThreadGroup group, @Nullable Runnable task, String name, long stackSize) {
        this(task, name);
    }

    public ModelThread(
            @Nullable ThreadGroup group, @Nullable Runnable task, String name, long stackSize, boolean inheritLocals) {
        this(task, inheriting(Objects.requireNonNull(name, "name"), inheritLocals));
    }

    @SuppressWarnings("this-escape")
    ModelThread(@Nullable Runnable task, ThreadControl control) {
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
        return new ThreadBuilder.Platform();
    }

    public static Builder.OfVirtual ofVirtual() {
        return new ThreadBuilder.Virtual();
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
        sleepNanos(Timeouts.of(millis, nanos));
    }

    public static void sleep(Duration duration) throws InterruptedException {
        if (!duration.isNegative()) {
            sleepNanos(TimeUnit.NANOSECONDS.convert(duration));
        }
    }

    public static boolean interrupted() {
        return ThreadControl.current().clearInterrupt();
    }

    public static boolean holdsLock(Object monitor) {
        return Monitors.of(Objects.requireNonNull(monitor)).mutex().holdCount() > 0;
    }

    public void start() {
        Runnable life = () -> {
            runInItsOwnThread();
            end();
        };
        if (usesItsMonitor()) {
            inMonitor(() -> control.start(life));
        } else {
            control.start(life);
        }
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
        long nanos = TimeUnit.NANOSECONDS.convert(duration);
        if (!control.hasStarted()) {
            throw new IllegalThreadStateException("the thread has not been started");
        }
        return !isAlive() || (nanos > 0 && awaitEnd(nanos));
    }

    @Override
    public void interrupt() {
        if (OVERRIDES_INTERRUPT.get(getClass())) {
            ThreadControl.noteThatInterruptsAreWatched();
        }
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
        return String.valueOf(control.name.get());
    }

    public final void setName(String name) {
        Objects.requireNonNull(name, "name");
        if (Monitors.ofThreadsMatter()) {
            inMonitor(() -> control.name.set(name));
        } else {
            control.name.set(name);
        }
    }

    public final boolean isDaemon() {
        return control.isDaemon();
    }

    public final void setDaemon(boolean on) {
        if (isVirtual() && !on) {
            throw new IllegalArgumentException("a virtual thread is always a daemon");
        }
        if (isAlive()) {
            throw new IllegalThreadStateException();
        }
        control.daemon.set(on);
    }

    public final boolean isVirtual() {
        return this instanceof ModelVirtualThread;
    }

    public final int getPriority() {
        return (int) Objects.requireNonNull(control.priority.get());
    }

    public final void setPriority(int newPriority) {
        validPriority(newPriority);
        if (!isVirtual() && !hasEnded()) {
            control.priority.set(newPriority);
        }
    }

    public long getId() {
        return id;
    }

    public final long threadId() {
        return id;
    }

    public final @Nullable ThreadGroup getThreadGroup() {
        return hasEnded() ? null : GROUP;
    }

    public @Nullable UncaughtExceptionHandler getUncaughtExceptionHandler() {
        if (hasEnded()) {
            return null;
        }
        if (control.handler.get() instanceof UncaughtExceptionHandler handler) {
            return handler;
        }
        throw Strand.current()
                .unsupported("java.lang.Thread.getUncaughtExceptionHandler, where that is the ThreadGroup");
    }

    public void setUncaughtExceptionHandler(@Nullable UncaughtExceptionHandler newHandler) {
        control.handler.set(newHandler);
    }

    public @Nullable ClassLoader getContextClassLoader() {
        return (ClassLoader) control.contextLoader.get();
    }

    public void setContextClassLoader(@Nullable ClassLoader loader) {
        if (loader != LoaderCalls.loader()) {
            Hooks.askFor(LoaderCalls.OTHER_CONTEXT);
        }
        if (Hooks.isAskedFor(LoaderCalls.OTHER_CONTEXT)) {
            control.contextLoader.set(loader);
        }
    }

    public static @Nullable UncaughtExceptionHandler getDefaultUncaughtExceptionHandler() {
        return (UncaughtExceptionHandler)
                Accesses.read(Strand.current(), ForeignCalls.global(DEFAULT_HANDLER), Mode.VOLATILE);
    }

    public static void setDefaultUncaughtExceptionHandler(@Nullable UncaughtExceptionHandler handler) {
        Accesses.write(Strand.current(), ForeignCalls.global(DEFAULT_HANDLER), Mode.VOLATILE, handler);
    }

    public StackTraceElement @Nullable [] getStackTrace() {
        if (control != ThreadControl.current()) {
            throw Strand.current().unsupported("the stack of another thread");
        }
        StackTraceElement[] frames = Stacks.withoutOurs(Thread.currentThread().getStackTrace());
        LentArrays.made(frames, null, null);
        return frames;
    }

    @Override
    public final ThreadFacts latchworkFacts() {
        return control;
    }

    static int validPriority(int priority) {
        if (priority < Thread.MIN_PRIORITY || priority > Thread.MAX_PRIORITY) {
            throw new IllegalArgumentException("no such priority: " + priority);
        }
        return priority;
    }

    /** A virtual thread sleeps by parking, and leaves itself a permit in case it has used one up. */
    static void sleepNanos(long nanos) throws InterruptedException {
        ThreadControl self = ThreadControl.current();
        if (nanos > 0 && self.facade() instanceof ModelVirtualThread) {
            self.mayHaveStrayPermit();
        }
        self.sleep(nanos);
    }

    void runInItsOwnThread() {
        run();
    }

    /** Returns false on a timeout. */
    final boolean awaitEnd(long nanos) throws InterruptedException {
        if (usesItsMonitor()) {
            return awaitEndOnMonitor(nanos);
        }
        // It looks at the interrupt flag only if it has to wait.
        return !control.hasStarted()
                || (ThreadControl.current().isInterrupted() && !isAlive())
                || Waits.interruptibly(control.ending(isVirtual()), nanos);
    }

    private boolean awaitEndOnMonitor(long nanos) throws InterruptedException {
        WaitSet monitor = Monitors.of(this);
        monitor.mutex().lock();
        try {
            while (isAlive()) {
                if (!monitor.waitForNotify(nanos)) {
                    return !isAlive();
                }
            }
            return true;
        } finally {
            Hooks.monitorExit(this);
        }
    }

    private void end() {
        if (usesItsMonitor()) {
            inMonitor(() -> {
                control.end();
                Monitors.of(this).signalAll();
            });
        } else {
            control.end();
        }
    }

    /** The JDK starts, joins and ends a platform thread in its monitor, which shows only if others use that too. */
    private boolean usesItsMonitor() {
        return Monitors.ofThreadsMatter() && !isVirtual();
    }

    private void inMonitor(Runnable action) {
        Hooks.monitorEnter(this);
        try {
            action.run();
        } finally {
            Hooks.monitorExit(this);
        }
    }

    private boolean hasEnded() {
        return control != ThreadControl.current() && control.state() == Thread.State.TERMINATED;
    }

    private static ThreadControl inheriting(@Nullable String name, boolean withLocals) {
        ThreadControl parent = ThreadControl.current();
        return inherit(
                ThreadControl.ofNewThread(name, parent.isDaemon(), (int) Objects.requireNonNull(parent.priority.get())),
                withLocals);
    }

    static ThreadControl inherit(ThreadControl child, boolean withLocals) {
        Object loader = ThreadControl.current().contextLoader.get();
        if (loader != LoaderCalls.loader()) {
            child.contextLoader.set(loader);
        }
        if (withLocals) {
            ModelInheritableThreadLocal.handDown(child);
        }
        return child;
    }

    @Override
    public String toString() {
        return "Thread[" + getName() + "]";
    }
}
