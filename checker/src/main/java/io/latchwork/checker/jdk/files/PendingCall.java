package io.latchwork.checker.jdk.files;

import io.latchwork.checker.jdk.ModelCountDownLatch;
import io.latchwork.checker.jdk.ModelThread;
import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.runtime.Accesses;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Strand;
import java.io.IOException;
import java.nio.channels.CompletionHandler;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A call on an asynchronous channel. It runs on another thread, so a sync that does not wait for it may miss it. */
final class PendingCall<V> implements Future<V>, CompletionHandler<V, Boolean> {
    /** The call itself. */
    interface Work<V> {
        V run() throws IOException;
    }

    private final ModelCountDownLatch done = new ModelCountDownLatch(1);
    private final Cell result = Strand.current().newCell(this, "result", ValueType.REFERENCE, null);

    private PendingCall() {}

    static <V> Future<V> start(@Nullable Executor executor, Work<V> work) {
        PendingCall<V> call = new PendingCall<>();
        Hooks.created(call);
        start(executor, work, true, call);
        return call;
    }

    static <V, A> void start(
            @Nullable Executor executor, Work<V> work, A attachment, CompletionHandler<V, ? super A> handler) {
        Runnable task = () -> {
            V value;
            try {
                value = work.run();
            } catch (IOException e) {
                handler.failed(e, attachment);
                return;
            }
            handler.completed(value, attachment);
        };
        if (executor != null) {
            executor.execute(task);
            return;
        }
        ModelThread thread = new ModelThread(task, "async-io");
        Hooks.created(thread);
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void completed(V value, Boolean attachment) {
        settle(value);
    }

    @Override
    public void failed(Throwable failure, Boolean attachment) {
        settle(failure);
    }

    @Override
    public boolean cancel(boolean mayInterrupt) {
        return false; // the JDK does not promise that a call can be cancelled
    }

    @Override
    public boolean isCancelled() {
        return false;
    }

    @Override
    public boolean isDone() {
        return done.getCount() == 0;
    }

    @Override
    public V get() throws InterruptedException, ExecutionException {
        done.await();
        return outcome();
    }

    @Override
    public V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        if (!done.await(timeout, unit)) {
            throw new TimeoutException();
        }
        return outcome();
    }

    private void settle(Object outcome) {
        Accesses.write(Strand.current(), result, Mode.PLAIN, outcome);
        done.countDown();
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // only completed puts a value there
    private V outcome() throws ExecutionException {
        Object outcome = Accesses.read(Strand.current(), result, Mode.PLAIN);
        if (outcome instanceof Throwable failure) {
            throw new ExecutionException(failure);
        }
        return (V) outcome;
    }
}
