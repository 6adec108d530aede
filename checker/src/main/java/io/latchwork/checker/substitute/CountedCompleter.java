package io.latchwork.checker.substitute;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A task that completes when its count of pending tasks is used up.
 *
 * @param <T> its result
 */
public abstract class CountedCompleter<T extends @Nullable Object> extends ForkJoinTask<T> {
    private final @Nullable CountedCompleter<?> completer;
    private final AtomicInteger pending;

    protected CountedCompleter() {
        this(null);
    }

    protected CountedCompleter(@Nullable CountedCompleter<?> completer) {
        this(completer, 0);
    }

    protected CountedCompleter(@Nullable CountedCompleter<?> completer, int pending) {
        this.completer = completer;
        this.pending = new AtomicInteger(pending);
    }

    public abstract void compute();

    public void onCompletion(CountedCompleter<?> caller) {}

    public boolean onExceptionalCompletion(Throwable thrown, CountedCompleter<?> caller) {
        return true;
    }

    public final @Nullable CountedCompleter<?> getCompleter() {
        return completer;
    }

    public final CountedCompleter<?> getRoot() {
        return completer == null ? this : completer.getRoot();
    }

    public final int getPendingCount() {
        return pending.get();
    }

    public final void setPendingCount(int count) {
        pending.set(count);
    }

    public final void addToPendingCount(int delta) {
        pending.addAndGet(delta);
    }

    public final boolean compareAndSetPendingCount(int expected, int count) {
        return pending.compareAndSet(expected, count);
    }

    public final int decrementPendingCountUnlessZero() {
        int count = pending.get();
        while (count != 0 && !pending.compareAndSet(count, count - 1)) {
            count = pending.get();
        }
        return count;
    }

    public final void tryComplete() {
        countDown(this);
    }

    public final void propagateCompletion() {
        countDown(null);
    }

    public final @Nullable CountedCompleter<?> firstComplete() {
        return decrementPendingCountUnlessZero() == 0 ? this : null;
    }

    public final @Nullable CountedCompleter<?> nextComplete() {
        if (completer != null) {
            return completer.firstComplete();
        }
        quietlyComplete();
        return null;
    }

    public final void quietlyCompleteRoot() {
        getRoot().quietlyComplete();
    }

    @Override
    public void complete(T value) {
        setRawResult(value);
        onCompletion(this);
        quietlyComplete();
        if (completer != null) {
            completer.tryComplete();
        }
    }

    @Override
    @SuppressWarnings("NullAway") // as in the JDK
    public T getRawResult() {
        return null;
    }

    @Override
    protected void setRawResult(T value) {}

    @Override
    protected final boolean exec() {
        compute();
        return false;
    }

    @Override
    final void fail(Throwable thrown) {
        failFor(this, thrown);
    }

    private void failFor(CountedCompleter<?> caller, Throwable thrown) {
        if (finish(thrown) && onExceptionalCompletion(thrown, caller) && completer != null) {
            completer.failFor(this, thrown);
        }
    }

    /** Without a caller, nobody is told of a completion. */
    private void countDown(@Nullable CountedCompleter<?> caller) {
        if (decrementPendingCountUnlessZero() != 0) {
            return;
        }
        if (caller != null) {
            onCompletion(caller);
        }
        if (completer == null) {
            quietlyComplete();
        } else {
            completer.countDown(caller == null ? null : this);
        }
    }
}
