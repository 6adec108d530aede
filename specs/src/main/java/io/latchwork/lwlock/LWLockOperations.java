package io.latchwork.lwlock;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.lwlock.WaitQueueSpec.Mode;
import io.latchwork.specs.Form;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;

/** The calls that wait, a whole critical section each. A write has a middle, which nobody may see. */
public class LWLockOperations {
    private static final int HALF_WRITTEN = -100;

    private final LWLock lock;
    private volatile int count;

    /** The argument is a policy. */
    public LWLockOperations(String... arguments) {
        this(Policy.valueOf(arguments[0]), Parker.system());
    }

    public LWLockOperations(Policy policy, Parker parker) {
        lock = lock(policy, 0, parker);
    }

    /** A barging lock that does not spin, so that waiters reach the queue. */
    public static LWLock lock(Parker parker) {
        return lock(Policy.BARGING, 0, parker);
    }

    public static LWLock lock(Policy policy, int spins, Parker parker) {
        return new LWLock(new Tuning(policy, spins, parker));
    }

    /** Returns whether the caller now holds the lock. Only a timed wait until it is free throws on a timeout. */
    public static boolean acquire(LWLock lock, Mode mode, Form form, Duration timeout)
            throws InterruptedException, TimeoutException {
        boolean shared = mode == Mode.SHARED;
        if (form == Form.TRY) {
            return shared ? lock.tryLockShared() : lock.tryLockExclusive();
        }
        if (mode == Mode.UNTIL_FREE) {
            return switch (form) {
                case TIMED -> lock.lockExclusiveOrWait(timeout);
                case INTERRUPTIBLE -> lock.lockExclusiveOrWaitInterruptibly();
                default -> lock.lockExclusiveOrWait();
            };
        }
        if (form == Form.TIMED) {
            return shared ? lock.tryLockShared(timeout) : lock.tryLockExclusive(timeout);
        }
        // Through the view, which hands each call straight to the lock.
        Lock side = shared
                ? lock.asReadWriteLock().readLock()
                : lock.asReadWriteLock().writeLock();
        if (form == Form.PLAIN) {
            side.lock();
        } else {
            side.lockInterruptibly();
        }
        return true;
    }

    public int read() {
        lock.lockShared();
        return readAndUnlock();
    }

    public int readAfterTimeout() throws InterruptedException {
        return lock.tryLockShared(Form.BRIEFLY) ? readAndUnlock() : read();
    }

    public int increment() {
        lock.lockExclusive();
        return incrementAndUnlock();
    }

    public int incrementAfterTimeout() throws InterruptedException {
        return lock.tryLockExclusive(Form.BRIEFLY) ? incrementAndUnlock() : increment();
    }

    public int incrementWhenFree() {
        return lock.lockExclusiveOrWait() ? incrementAndUnlock() : increment();
    }

    public int incrementAndDowngrade() {
        lock.lockExclusive();
        write();
        lock.downgrade();
        return readAndUnlock();
    }

    /** Runs in the middle of a write. A model checker needs nothing here, since it can switch threads itself. */
    void dawdle() {}

    private int readAndUnlock() {
        int found = count;
        lock.unlockShared();
        return found;
    }

    private int incrementAndUnlock() {
        int found = write();
        lock.unlockExclusive();
        return found;
    }

    private int write() {
        int found = count;
        count = HALF_WRITTEN;
        dawdle();
        count = found + 1;
        return found;
    }
}
