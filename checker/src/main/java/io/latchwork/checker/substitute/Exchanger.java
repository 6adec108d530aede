package io.latchwork.checker.substitute;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's own spins a random number of times while it waits, which no search could cover.
 *
 * @param <V> what is exchanged
 */
public class Exchanger<V extends @Nullable Object> {
    private static final class Offer<V extends @Nullable Object> {
        final CountDownLatch answered = new CountDownLatch(1);

        /** What the waiting thread gives, and then what it gets. */
        V item;

        Offer(V item) {
            this.item = item;
        }
    }

    private final AtomicReference<@Nullable Offer<V>> waiting = new AtomicReference<>();

    public Exchanger() {}

    public V exchange(V item) throws InterruptedException {
        try {
            return exchange(item, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new IllegalStateException("a wait without a limit has timed out", e);
        }
    }

    public V exchange(V item, long timeout, TimeUnit unit) throws InterruptedException, TimeoutException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Offer<V> own = new Offer<>(item);
        Offer<V> other = waiting.getAndUpdate(present -> present == null ? own : null);
        if (other == null) {
            return awaitAnswer(own, unit.toNanos(timeout));
        }
        V taken = other.item;
        other.item = item;
        other.answered.countDown();
        return taken;
    }

    /** An offer that has been taken can no longer be withdrawn, and its answer is about to come. */
    private V awaitAnswer(Offer<V> own, long nanos) throws InterruptedException, TimeoutException {
        boolean interrupted = false;
        for (long limit = nanos; ; limit = Long.MAX_VALUE) {
            try {
                if (own.answered.await(limit, TimeUnit.NANOSECONDS)) {
                    break;
                }
                if (waiting.compareAndSet(own, null)) {
                    throw new TimeoutException();
                }
            } catch (InterruptedException e) {
                if (waiting.compareAndSet(own, null)) {
                    throw e;
                }
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return own.item;
    }
}
