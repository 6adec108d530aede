package io.latchwork.lwlock;

import static org.junit.jupiter.api.Assertions.assertFalse;

import io.latchwork.testing.Background;
import io.latchwork.testing.Background.Action;
import io.latchwork.testing.Episodes;
import io.latchwork.testing.Episodes.Obstacle;
import io.latchwork.testing.Misuses;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;

/** What must leave a lock as it was. */
class LWLockStateTest {
    @Test
    void misuseChangesNothing() throws Exception {
        for (LWLock.Policy policy : LWLock.Policy.values()) {
            LWLock lock = new LWLock(policy);
            Misuses misuses = new Misuses(lock);
            Lock read = lock.asReadWriteLock().readLock();
            Lock write = lock.asReadWriteLock().writeLock();
            Action withNoWriter = () -> {
                misuses.sweepArguments(lock);
                misuses.refuse(lock::unlockExclusive, lock::downgrade, write::unlock, write::newCondition);
            };
            Action withNoReader = () -> {
                misuses.sweepArguments(lock);
                misuses.refuse(lock::unlockShared, read::unlock, read::newCondition, () -> read.tryLock(1, null));
            };
            withNoWriter.run();
            withNoReader.run();

            lock.lockShared();
            withNoWriter.run();
            Background<?> writer = Background.waiting(lock::lockExclusive);
            withNoWriter.run();
            lock.unlockShared();
            writer.result();

            withNoReader.run();
            Background<?> watcher = Background.waiting(lock::lockExclusiveOrWait);
            Background<?> reader = Background.waiting(lock::lockShared);
            withNoReader.run();
            lock.unlockExclusive();
            watcher.result();
            reader.result();
            withNoWriter.run();
        }
    }

    @Test
    void repeatedWaitsLeaveNothingBehind() throws Exception {
        for (LWLock.Policy policy : LWLock.Policy.values()) {
            LWLock lock = new LWLock(policy);
            Episodes episodes = new Episodes(lock);
            Obstacle reader = () -> {
                lock.lockShared();
                return lock::unlockShared;
            };
            Obstacle writer = () -> {
                lock.lockExclusive();
                return lock::unlockExclusive;
            };
            Obstacle downgrader = () -> {
                lock.lockExclusive();
                return () -> {
                    lock.downgrade();
                    lock.unlockShared();
                };
            };
            episodes.repeatWaits("writers", reader, (waiter, timeout) -> write(lock, timeout));
            episodes.repeatWaits("readers", writer, (waiter, timeout) -> read(lock, timeout));
            episodes.repeatWaits("a watcher, a reader and a writer", downgrader, (waiter, timeout) -> {
                switch (waiter) {
                    case 0 -> assertFalse(lock.lockExclusiveOrWait(timeout));
                    case 1 -> read(lock, timeout);
                    default -> write(lock, timeout);
                }
            });
        }
    }

    private static void read(LWLock lock, Duration timeout) throws InterruptedException {
        if (lock.tryLockShared(timeout)) {
            lock.unlockShared();
        }
    }

    private static void write(LWLock lock, Duration timeout) throws InterruptedException {
        if (lock.tryLockExclusive(timeout)) {
            lock.unlockExclusive();
        }
    }
}
