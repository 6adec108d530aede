package io.latchwork.checker.substitute;

import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Monitors;
import io.latchwork.checker.runtime.Strand;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Starts a thread for each task, so that the search covers every way of sharing tasks out, and not the workings of the
 * JDK's queues. A pool of the user's own runs no more tasks at once than its parallelism. The common pool has no limit,
 * since its size depends on the machine.
 */
public class ForkJoinPool extends AbstractExecutorService implements ScheduledExecutorService {
    /** As in the JDK. */
    public interface ForkJoinWorkerThreadFactory {
        ForkJoinWorkerThread newThread(ForkJoinPool pool);
    }

    /** As in the JDK. */
    public interface ManagedBlocker {
        boolean block() throws InterruptedException;

        boolean isReleasable();
    }

    /** Returns false on a timeout. */
    interface Blocking {
        boolean await() throws InterruptedException;
    }

    /** Keeping a list of the workers orders their tasks, so it is done only if the scenario asks about them. */
    private static final String WORKERS_WATCHED = "fork-join workers";

    private static final int COMMON_PARALLELISM = 2;

    @SuppressWarnings("ConstantField") // the JDK's name
    public static final ForkJoinWorkerThreadFactory defaultForkJoinWorkerThreadFactory = ForkJoinWorkerThread::new;

    private static final ForkJoinPool COMMON =
            new ForkJoinPool(COMMON_PARALLELISM, defaultForkJoinWorkerThreadFactory, null);

    private final int parallelism;
    private final ForkJoinWorkerThreadFactory factory;
    private final @Nullable Semaphore seats;
    private final Map<Thread, ForkJoinTask<?>> workers = new LinkedHashMap<>();
    private volatile boolean shutDown;

    public ForkJoinPool() {
        this(Runtime.getRuntime().availableProcessors());
    }

    public ForkJoinPool(int parallelism) {
        this(parallelism, defaultForkJoinWorkerThreadFactory, null, false);
    }

    public ForkJoinPool(
            int parallelism,
            ForkJoinWorkerThreadFactory factory,
            Thread.@Nullable UncaughtExceptionHandler handler,
            boolean asyncMode) {
        this(parallelism, factory, new Semaphore(parallelism));
    }

    private ForkJoinPool(int parallelism, ForkJoinWorkerThreadFactory factory, @Nullable Semaphore seats) {
        if (parallelism <= 0) {
            throw new IllegalArgumentException("parallelism " + parallelism);
        }
        this.parallelism = parallelism;
        this.factory = Objects.requireNonNull(factory);
        this.seats = seats;
    }

    public static ForkJoinPool commonPool() {
        return COMMON;
    }

    public static int getCommonPoolParallelism() {
        return COMMON_PARALLELISM;
    }

    public static void managedBlock(ManagedBlocker blocker) throws InterruptedException {
        boolean released = false;
        while (!released) {
            released = blocker.isReleasable() || blockWithoutSeat(blocker::block);
        }
    }

    public int getParallelism() {
        return parallelism;
    }

    public ForkJoinWorkerThreadFactory getFactory() {
        return factory;
    }

    public <T> T invoke(ForkJoinTask<T> task) {
        return submit(task).join();
    }

    public void execute(ForkJoinTask<?> task) {
        if (this != COMMON && shutDown && ForkJoinTask.getPool() != this) {
            throw new RejectedExecutionException("the pool has been shut down");
        }
        enqueue(task);
    }

    @Override
    public void execute(Runnable task) {
        execute(
                task instanceof ForkJoinTask<?> own
                        ? own
                        : new AdaptedTask<Object>(Executors.callable(task)) {
                            @Override
                            void fail(Throwable thrown) {
                                throw ForkJoinTask.<RuntimeException>unchecked(thrown); // nobody could ask for it
                            }
                        });
    }

    public <T> ForkJoinTask<T> submit(ForkJoinTask<T> task) {
        execute(task);
        return task;
    }

    @Override
    public <T> ForkJoinTask<T> submit(Callable<T> task) {
        return submit(ForkJoinTask.<T>adapt(task));
    }

    @Override
    public <T> ForkJoinTask<T> submit(Runnable task, T result) {
        return submit(ForkJoinTask.adapt(task, result));
    }

    @Override
    public ForkJoinTask<?> submit(Runnable task) {
        ForkJoinTask<?> adapted = task instanceof ForkJoinTask<?> own ? own : ForkJoinTask.adapt(task);
        return submit(adapted);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return schedule(Executors.callable(task), delay, unit);
    }

    @Override
    public <V> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
        return scheduleDelayedTask(
                new DelayScheduler.ScheduledForkJoinTask<>(unit.toNanos(delay), 0, false, null, task, this));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long delay, long period, TimeUnit unit) {
        throw Strand.current().unsupported("a periodic task of a ForkJoinPool");
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long delay, long period, TimeUnit unit) {
        return scheduleAtFixedRate(task, delay, period, unit);
    }

    @Override
    public void shutdown() {
        if (this != COMMON) {
            shutDown = true;
        }
    }

    @Override
    public List<Runnable> shutdownNow() {
        if (this != COMMON) {
            shutdown();
            Hooks.askFor(WORKERS_WATCHED);
            synchronized (workers) {
                workers.forEach((worker, task) -> {
                    if (task.takeFromQueue()) {
                        task.cancel(false);
                    }
                    worker.interrupt();
                });
            }
        }
        return new ArrayList<>();
    }

    @Override
    public boolean isShutdown() {
        return shutDown;
    }

    @Override
    public boolean isTerminated() {
        return shutDown && isQuiescent();
    }

    public boolean isQuiescent() {
        Hooks.askFor(WORKERS_WATCHED);
        synchronized (workers) {
            return workers.isEmpty();
        }
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        if (this != COMMON && !shutDown) {
            throw Strand.current().unsupported("waiting for the end of a ForkJoinPool that has not been shut down yet");
        }
        return awaitIdle(unit.toNanos(timeout)) && this != COMMON;
    }

    public boolean awaitQuiescence(long timeout, TimeUnit unit) {
        try {
            return awaitIdle(unit.toNanos(timeout));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** From JDK 19. */
    @SuppressWarnings("MissingOverride")
    public void close() {
        shutdown();
        while (this != COMMON && !awaitQuiescence(Long.MAX_VALUE, TimeUnit.NANOSECONDS)) {
            Thread.interrupted();
            shutdownNow();
        }
    }

    static ForkJoinPool asyncCommonPool() {
        return COMMON;
    }

    /** Every task has a thread, so none needs help. */
    static void helpAsyncBlocker(Executor executor, ManagedBlocker blocker) {}

    /** The JDK starts a spare thread for one that blocks. */
    static boolean blockWithoutSeat(Blocking blocking) throws InterruptedException {
        if (!(Thread.currentThread() instanceof ForkJoinWorkerThread worker && worker.seated)) {
            return blocking.await();
        }
        worker.pool.leaveSeat(worker);
        try {
            return blocking.await();
        } finally {
            worker.pool.takeSeat(worker);
        }
    }

    final <V> DelayScheduler.ScheduledForkJoinTask<V> scheduleDelayedTask(
            DelayScheduler.ScheduledForkJoinTask<V> task) {
        execute((ForkJoinTask<V>) task);
        return task;
    }

    final String threadName() {
        return this == COMMON ? "ForkJoinPool.commonPool-worker" : "ForkJoinPool-worker";
    }

    final void enqueue(ForkJoinTask<?> task) {
        task.queueIn(this);
        ForkJoinWorkerThread worker = factory.newThread(this);
        worker.work = () -> work(worker, task);
        if (Hooks.isAskedFor(WORKERS_WATCHED)) {
            synchronized (workers) {
                workers.put(worker, task);
            }
        }
        worker.start();
    }

    private void work(ForkJoinWorkerThread worker, ForkJoinTask<?> task) {
        if (task.awaitItsTime()) {
            takeSeat(worker);
            if (task.takeFromQueue()) {
                task.runHere();
            }
            leaveSeat(worker);
        }
        if (Hooks.isAskedFor(WORKERS_WATCHED)) {
            synchronized (workers) {
                workers.remove(worker);
                if (workers.isEmpty()) {
                    workers.notifyAll();
                }
            }
        }
    }

    private void takeSeat(ForkJoinWorkerThread worker) {
        if (seats != null) {
            seats.acquireUninterruptibly();
            worker.seated = true;
        }
    }

    private void leaveSeat(ForkJoinWorkerThread worker) {
        if (seats != null) {
            worker.seated = false;
            seats.release();
        }
    }

    private boolean awaitIdle(long nanos) throws InterruptedException {
        Hooks.askFor(WORKERS_WATCHED);
        synchronized (workers) {
            while (!workers.isEmpty()) {
                if (!Monitors.of(workers).waitForNotify(nanos)) {
                    return workers.isEmpty();
                }
            }
            return true;
        }
    }
}
