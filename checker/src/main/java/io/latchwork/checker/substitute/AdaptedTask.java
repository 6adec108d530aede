package io.latchwork.checker.substitute;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.RunnableFuture;
import org.jspecify.annotations.Nullable;

/** A {@link Callable} as a task of a {@link ForkJoinPool}. */
class AdaptedTask<V extends @Nullable Object> extends ForkJoinTask<V> implements RunnableFuture<V> {
    private final Callable<? extends V> body;
    private @Nullable V result;

    AdaptedTask(Callable<? extends V> body) {
        this.body = Objects.requireNonNull(body);
    }

    @Override
    @SuppressWarnings("NullAway") // null until the task has run, as in the JDK
    public V getRawResult() {
        return result;
    }

    @Override
    protected void setRawResult(V value) {
        result = value;
    }

    @Override
    protected boolean exec() {
        try {
            result = body.call();
            return true;
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new RuntimeException(e);
        }
    }

    @Override
    public void run() {
        quietlyInvoke();
    }
}
