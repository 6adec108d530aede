package io.latchwork.checker.jdk;

import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Mutex;
import io.latchwork.checker.runtime.VirtualTime;
import io.latchwork.checker.runtime.WaitSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Stands in for a {@link java.util.concurrent.locks.ReentrantLock} that is not fair and whose queue nobody looks at. Any
 * waiter may get it next, since it could have been the last to arrive. Any other use gets the JDK's own code.
 */
public class ModelReentrantLock implements Lock {
    private final Mutex mutex;

    public ModelReentrantLock() {
        this(false);
    }

    @SuppressWarnings("this-escape")
    public ModelReentrantLock(boolean fair) {
        this.mutex = new Mutex(this);
        if (fair) {
            Hooks.needsRealClass(ReentrantLock.class.getName());
        }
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
        return new ModelCondition(new WaitSet(mutex));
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
        return false;
    }

    /** The real text shows the state. */
    @Override
    public String toString() {
        Hooks.needsRealClass(ReentrantLock.class.getName());
        return super.toString();
    }
}
