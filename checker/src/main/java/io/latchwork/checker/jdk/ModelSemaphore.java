package io.latchwork.checker.jdk;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.schedule.Cell;
import io.latchwork.checker.schedule.Request;
import io.latchwork.checker.schedule.Rule;
import io.latchwork.checker.schedule.Strand;
import io.latchwork.checker.schedule.VirtualTime;
import io.latchwork.checker.schedule.Waits;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Stands in for {@link java.util.concurrent.Semaphore}. Any waiter for whom there are enough permits may go next. */
public class ModelSemaphore {
    private static final String ACQUIRE = "acquire";

    private final Cell permits;
    private final boolean fair;

    public ModelSemaphore(int permits) {
        this(permits, false);
    }

    @SuppressWarnings("this-escape")
    public ModelSemaphore(int permits, boolean fair) {
        this.permits = Cell.modelling(this, "permits", ValueType.INT, permits);
        this.fair = fair;
    }

    public void acquire() throws InterruptedException {
        acquire(1);
    }

    public void acquire(int wanted) throws InterruptedException {
        Waits.interruptibly(ACQUIRE, permits, take(wanted), VirtualTime.FOREVER);
    }

    public void acquireUninterruptibly() {
        acquireUninterruptibly(1);
    }

    public void acquireUninterruptibly(int wanted) {
        Waits.uninterruptibly(ACQUIRE, permits, take(wanted));
    }

    public boolean tryAcquire() {
        return tryAcquire(1);
    }

    public boolean tryAcquire(int wanted) {
        return Waits.attempt(ACQUIRE, permits, take(wanted));
    }

    public boolean tryAcquire(long timeout, TimeUnit unit) throws InterruptedException {
        return tryAcquire(1, timeout, unit);
    }

    public boolean tryAcquire(int wanted, long timeout, TimeUnit unit) throws InterruptedException {
        return Waits.interruptibly(ACQUIRE, permits, take(wanted), unit.toNanos(timeout));
    }

    public void release() {
        release(1);
    }

    public void release(int given) {
        requireCount(given);
        Strand.current().perform(Request.access("release", permits, Mode.SYNC_RELEASE, seen -> count(seen) + given));
    }

    public int availablePermits() {
        return count(Strand.current().perform(Request.access("read", permits, Mode.SYNC_ACQUIRE, Rule.READ)));
    }

    public int drainPermits() {
        return count(Strand.current().perform(Request.access("drain", permits, Mode.SYNC_ACQUIRE, seen -> 0)));
    }

    public boolean isFair() {
        return fair;
    }

    private Rule take(int wanted) {
        requireCount(wanted);
        if (fair && wanted > 1) {
            // At the head of the queue it would hold up smaller requests, and this model has no queue.
            throw Strand.current().unsupported("taking several permits at once from a fair Semaphore");
        }
        return seen -> count(seen) >= wanted ? (Object) (count(seen) - wanted) : Rule.Answer.BLOCKED;
    }

    private static int count(@Nullable Object value) {
        return (int) ValueType.toLong(value);
    }

    private static void requireCount(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("a negative number of permits: " + count);
        }
    }
}
