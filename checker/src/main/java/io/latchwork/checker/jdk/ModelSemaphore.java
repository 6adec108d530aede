package io.latchwork.checker.jdk;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Strand;
import io.latchwork.checker.runtime.VirtualTime;
import io.latchwork.checker.runtime.Wait;
import io.latchwork.checker.runtime.Waits;
import io.latchwork.checker.step.Operation;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Stands in for a {@link java.util.concurrent.Semaphore} that is not fair, and at which threads wait for one permit at a
 * time. Any waiter may then go next. Any other use gets the JDK's own code, since the order of its queue matters.
 *
 * <p>As in the JDK, no public method calls another, which a subclass may have overridden.
 */
public class ModelSemaphore {
    private final Cell permits;

    public ModelSemaphore(int permits) {
        this(permits, false);
    }

    @SuppressWarnings("this-escape")
    public ModelSemaphore(int permits, boolean fair) {
        this.permits = Strand.current().newCell(this, "permits", ValueType.INT, permits);
        if (fair) {
            Hooks.needsRealClass(Semaphore.class.getName());
        }
    }

    public void acquire() throws InterruptedException {
        Waits.interruptibly(take(1), VirtualTime.FOREVER);
    }

    public void acquire(int wanted) throws InterruptedException {
        Waits.interruptibly(queueFor(wanted), VirtualTime.FOREVER);
    }

    public void acquireUninterruptibly() {
        Waits.uninterruptibly(take(1));
    }

    public void acquireUninterruptibly(int wanted) {
        Waits.uninterruptibly(queueFor(wanted));
    }

    public boolean tryAcquire() {
        return Waits.attempt(take(1));
    }

    public boolean tryAcquire(int wanted) {
        return Waits.attempt(take(wanted));
    }

    public boolean tryAcquire(long timeout, TimeUnit unit) throws InterruptedException {
        return Waits.interruptibly(take(1), unit.toNanos(timeout));
    }

    public boolean tryAcquire(int wanted, long timeout, TimeUnit unit) throws InterruptedException {
        return Waits.interruptibly(queueFor(wanted), unit.toNanos(timeout));
    }

    public void release() {
        give(1);
    }

    public void release(int given) {
        give(given);
    }

    public int availablePermits() {
        return (int) Strand.current().perform(Operation.READ, permits, Mode.SYNC_ACQUIRE, 0, 0);
    }

    public int drainPermits() {
        return (int) Strand.current().perform(Operation.DRAIN, permits, Mode.SYNC_ACQUIRE, 0, 0);
    }

    public boolean isFair() {
        return false;
    }

    /** The real text shows the state. */
    @Override
    public String toString() {
        Hooks.needsRealClass(Semaphore.class.getName());
        return super.toString();
    }

    private void give(int given) {
        requireCount(given);
        int before = (int) Strand.current().perform(Operation.RELEASE, permits, Mode.SYNC_RELEASE, 0, given);
        if (before > Integer.MAX_VALUE - given) {
            Hooks.needsRealClass(Semaphore.class.getName());
        }
    }

    private Wait queueFor(int wanted) {
        Wait wait = take(wanted);
        if (wanted != 1) {
            Hooks.needsRealClass(Semaphore.class.getName());
        }
        return wait;
    }

    private Wait take(int wanted) {
        requireCount(wanted);
        return new Wait(Operation.ACQUIRE, Operation.TRY_ACQUIRE, permits, 0, wanted, true);
    }

    private static void requireCount(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("a negative number of permits: " + count);
        }
    }
}
