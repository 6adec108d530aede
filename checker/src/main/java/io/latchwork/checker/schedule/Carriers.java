package io.latchwork.checker.schedule;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The real threads of one exploration. Whichever ends an execution starts the next; the caller only waits. */
public final class Carriers implements AutoCloseable {
    /** Supplies the executions. */
    @FunctionalInterface
    public interface Driver {
        /** Returns the next execution, or null if that was the last. */
        @Nullable
        Execution after(Execution ended);
    }

    private final List<Carrier> carriers = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();
    private final Driver driver;
    private volatile boolean closed;
    volatile long parkUntil = System.nanoTime();

    public Carriers(Driver driver) {
        this.driver = driver;
    }

    /**
     * Runs this execution and those that follow it.
     *
     * @throws ExecutionException if the checker itself failed
     */
    public void run(Execution first, long timeoutNanos)
            throws InterruptedException, ExecutionException, TimeoutException {
        first.begin();
        done.get(timeoutNanos, TimeUnit.NANOSECONDS);
    }

    /** Every carrier stops at its next hook, and ends. */
    @Override
    public void close() {
        closed = true;
        carriers.forEach(LockSupport::unpark);
    }

    boolean isClosed() {
        return closed;
    }

    Carrier get(int id) {
        if (id == carriers.size()) {
            Carrier carrier = new Carrier(this, id);
            carriers.add(carrier);
            carrier.start();
        }
        return carriers.get(id);
    }

    void executionEnded(Execution ended) {
        try {
            Execution next = driver.after(ended);
            if (next == null) {
                done.complete(true);
            } else {
                next.begin();
            }
        } catch (RuntimeException | Error crash) {
            crashed(crash);
        }
    }

    void crashed(Throwable cause) {
        done.completeExceptionally(cause);
    }
}
