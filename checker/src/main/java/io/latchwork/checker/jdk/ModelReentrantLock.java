package io.latchwork.checker.jdk;

import io.latchwork.checker.schedule.Mutex;
import io.latchwork.checker.schedule.VirtualTime;
import io.latchwork.checker.schedule.WaitSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/**
 * Stands in for {@link java.util.concurrent.locks.ReentrantLock}. A fair one is no different: nothing that is
 * supported shows that a thread has queued, so any of them could have been the last to arrive.
 */
public class ModelReentrantLock implements Lock {
    private final Mutex mutex;
    private final boolean fair;

    public ModelReentrantLock() {
        this(false);
    }

    @SuppressWarnings("this-escape")
    public ModelReentrantLock(boolean fair) {
        this.mutex = new Mutex(this);
        this.fair = fair;
    }

    @Override
    public void lock() {
        mutex.lock();
    }

    @Override
    public void lockInterruptibly() throws InterruptedException {
        mutex.lockInterruptibly(VirtualTime.FOREVER);
    }

    @Override
    public boolean tryLock() {
        return mutex.tryLock();
    }

    @Override
    public boolean tryLock(long timeout, TimeUnit unit) throws InterruptedException {
        return mutex.lockInterruptibly(unit.toNanos(timeout));
    }

    @Override
    public void unlock() {
        mutex.unlock();
    }

    @Override
    public Condition newCondition() {
        return new ModelCondition(new WaitSet(mutex, true));
    }

    public int getHoldCount() {
        return mutex.holdCount();
    }

    public boolean isHeldByCurrentThread() {
        return mutex.holdCount() > 0;
    }

    public boolean isLocked() {
        return mutex.isLocked();
    }

    public final boolean isFair() {
        return fair;
    }
}
