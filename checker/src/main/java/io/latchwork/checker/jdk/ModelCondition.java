package io.latchwork.checker.jdk;

import io.latchwork.checker.runtime.VirtualTime;
import io.latchwork.checker.runtime.WaitSet;
import java.util.Date;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;

/** A condition of a {@link ModelReentrantLock}. Like the real one, it signals the thread that has waited longest. */
final class ModelCondition implements Condition {
    private final WaitSet waiters;

    ModelCondition(WaitSet waiters) {
        this.waiters = waiters;
    }

    @Override
    public void await() throws InterruptedException {
        waiters.awaitSignal(VirtualTime.FOREVER);
    }

    @Override
    public void awaitUninterruptibly() {
        waiters.awaitSignalUninterruptibly();
    }

    @Override
    public long awaitNanos(long nanos) throws InterruptedException {
        long start = VirtualTime.begin();
        waiters.awaitSignal(nanos);
        long left = Math.max(nanos, 0) - (VirtualTime.read() - start);
        return left <= nanos ? left : Long.MIN_VALUE;
    }

    @Override
    public boolean await(long timeout, TimeUnit unit) throws InterruptedException {
        return waiters.awaitSignal(unit.toNanos(timeout));
    }

    @Override
    @SuppressWarnings("JavaUtilDate")
    public boolean awaitUntil(Date deadline) throws InterruptedException {
        return waiters.awaitSignal(Timeouts.until(deadline.getTime()));
    }

    @Override
    public void signal() {
        waiters.signal();
    }

    @Override
    public void signalAll() {
        waiters.signalAll();
    }
}
