package io.latchwork.checker.substitute;

import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A task is run by whichever claims it first: the thread that its pool starts for it, or a thread that joins it.
 *
 * @param <V> its result
 */
public abstract class ForkJoinTask<V extends @Nullable Object> implements Future<V> {
    private static final Object NORMAL = new Object();
    private static final Object CANCELLED = new Object();
    private static final VarHandle OUTCOME = handle("outcome", Object.class);
    private static final VarHandle QUEUED_IN = handle("queuedIn", ForkJoinPool.class);
    private static final VarHandle TAG = handle("tag", short.class);

    private final CountDownLatch done = new CountDownLatch(1);

    /** Null, one of the two constants, or what the task threw. */
    private volatile @Nullable Object outcome;

    /** Set while the task waits to be claimed. */
    private volatile @Nullable ForkJoinPool queuedIn;

    private volatile short tag;

    public ForkJoinTask() {}

    public abstract V getRawResult();

    protected abstract void setRawResult(V value);

    protected abstract boolean exec();

    public static ForkJoinTask<?> adapt(Runnable task) {
        return adapt(Executors.callable(task));
    }

    public static <T> ForkJoinTask<T> adapt(Runnable task, T result) {
        return adapt(Executors.callable(task, result));
    }

    public static <T> ForkJoinTask<T> adapt(Callable<? extends T> task) {
        return new AdaptedTask<>(task);
    }

    public static @Nullable ForkJoinPool getPool() {
        return Thread.currentThread() instanceof ForkJoinWorkerThread worker ? worker.pool : null;
    }

    public static boolean inForkJoinPool() {
        return getPool() != null;
    }

    public static void invokeAll(ForkJoinTask<?> first, ForkJoinTask<?> second) {
        invokeAll(List.of(first, second));
    }

    public static void invokeAll(ForkJoinTask<?>... tasks) {
        invokeAll(Arrays.asList(tasks));
    }

    public static <T extends ForkJoinTask<?>> Collection<T> invokeAll(Collection<T> tasks) {
        List<ForkJoinTask<?>> all = new ArrayList<>(tasks);
        for (int i = all.size() - 1; i > 0; i--) {
            var unused = all.get(i).fork();
        }
        for (int i = 0; i < all.size(); i++) {
            var unused = i == 0 ? all.get(i).invoke() : all.get(i).join();
        }
        return tasks;
    }

    public final ForkJoinTask<V> fork() {
        Objects.requireNonNullElse(getPool(), ForkJoinPool.commonPool()).enqueue(this);
        return this;
    }

    public boolean tryUnfork() {
        return takeFromQueue();
    }

    public final V join() {
        quietlyJoin();
        if (outcome != NORMAL) {
            throw ForkJoinTask.<RuntimeException>unchecked(Objects.requireNonNull(getException()));
        }
        return getRawResult();
    }

    public final V invoke() {
        runHere();
        return join();
    }

    public final void quietlyInvoke() {
        runHere();
        quietlyJoin();
    }

    public final void quietlyJoin() {
        boolean interrupted = false;
        while (true) {
            try {
                await(Long.MAX_VALUE);
                break;
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public final V get() throws InterruptedException, ExecutionException {
        await(Long.MAX_VALUE);
        return report();
    }

    @Override
    public final V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        if (!await(unit.toNanos(timeout))) {
            throw new TimeoutException();
        }
        return report();
    }

    @Override
    public boolean cancel(boolean mayInterrupt) {
        return finish(CANCELLED) || isCancelled();
    }

    @Override
    public final boolean isDone() {
        return outcome != null;
    }

    @Override
    public final boolean isCancelled() {
        return outcome == CANCELLED;
    }

    public final boolean isCompletedNormally() {
        return outcome == NORMAL;
    }

    public final boolean isCompletedAbnormally() {
        return getException() != null;
    }

    public final @Nullable Throwable getException() {
        Object seen = outcome;
        return seen == CANCELLED ? new CancellationException() : seen instanceof Throwable thrown ? thrown : null;
    }

    public void complete(V value) {
        setRawResult(value);
        quietlyComplete();
    }

    public final void quietlyComplete() {
        finish(NORMAL);
    }

    public void completeExceptionally(Throwable thrown) {
        fail(thrown instanceof RuntimeException || thrown instanceof Error ? thrown : new RuntimeException(thrown));
    }

    public final short getForkJoinTaskTag() {
        return tag;
    }

    public final short setForkJoinTaskTag(short value) {
        return (short) TAG.getAndSet(this, value);
    }

    public final boolean compareAndSetForkJoinTaskTag(short expected, short value) {
        return TAG.compareAndSet(this, expected, value);
    }

    final void queueIn(ForkJoinPool pool) {
        queuedIn = pool;
    }

    final boolean takeFromQueue() {
        return QUEUED_IN.getAndSet(this, (ForkJoinPool) null) != null;
    }

    /** Returns false if the task is no longer to be run. */
    boolean awaitItsTime() {
        return true;
    }

    final boolean isDoneWithin(long nanos) throws InterruptedException {
        return done.await(nanos, TimeUnit.NANOSECONDS);
    }

    final void runHere() {
        try {
            if (!isDone() && exec()) {
                finish(NORMAL);
            }
        } catch (Throwable thrown) {
            fail(thrown);
        }
    }

    void fail(Throwable thrown) {
        finish(thrown);
    }

    final boolean finish(Object how) {
        boolean first = OUTCOME.compareAndSet(this, (Object) null, how);
        if (first) {
            done.countDown();
        }
        return first;
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // as in the JDK, a task may throw anything
    static <T extends Throwable> T unchecked(Throwable thrown) throws T {
        throw (T) thrown;
    }

    /** Any thread helps the common pool, but only its own threads help another. */
    private boolean await(long nanos) throws InterruptedException {
        ForkJoinPool pool = this instanceof Delayed ? null : queuedIn;
        if (pool != null && (pool == ForkJoinPool.commonPool() || pool == getPool()) && takeFromQueue()) {
            runHere();
        }
        return isDone() || ForkJoinPool.blockWithoutSeat(() -> isDoneWithin(nanos));
    }

    private V report() throws ExecutionException {
        if (isCancelled()) {
            throw new CancellationException();
        }
        if (outcome instanceof Throwable thrown) {
            throw new ExecutionException(thrown);
        }
        return getRawResult();
    }

    private static VarHandle handle(String field, Class<?> type) {
        return ConstantBootstraps.fieldVarHandle(
                MethodHandles.lookup(), field, VarHandle.class, ForkJoinTask.class, type);
    }
}
