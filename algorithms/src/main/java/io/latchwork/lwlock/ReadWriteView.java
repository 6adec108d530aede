package io.latchwork.lwlock;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;

/** An {@link LWLock} behind the JDK's interfaces. Not reentrant. */
final class ReadWriteView implements ReadWriteLock {
    private final Lock readLock;
    private final Lock writeLock;

    ReadWriteView(LWLock lock) {
        readLock = new Side(lock, true);
        writeLock = new Side(lock, false);
    }

    @Override
    public Lock readLock() {
        return readLock;
    }

    @Override
    public Lock writeLock() {
        return writeLock;
    }

    private record Side(LWLock target, boolean shared) implements Lock {
        @Override
        public void lock() {
            if (shared) {
                target.lockShared();
            } else {
                target.lockExclusive();
            }
        }

        @Override
        public void lockInterruptibly() throws InterruptedException {
            if (shared) {
                target.lockSharedInterruptibly();
            } else {
                target.lockExclusiveInterruptibly();
            }
        }

        @Override
        public boolean tryLock() {
            return shared ? target.tryLockShared() : target.tryLockExclusive();
        }

        @Override
        public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
            Duration timeout = Duration.ofNanos(unit.toNanos(time));
            return shared ? target.tryLockShared(timeout) : target.tryLockExclusive(timeout);
        }

        @Override
        public void unlock() {
            if (shared) {
                target.unlockShared();
            } else {
                target.unlockExclusive();
            }
        }

        @Override
        public Condition newCondition() {
            throw new UnsupportedOperationException("an LWLock has no conditions");
        }
    }
}
