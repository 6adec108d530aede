package io.latchwork.lwlock;

import static io.latchwork.lwlock.Sleepers.ASLEEP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.testing.Fault;
import io.latchwork.testing.Rewritten;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A stack overflow comes before a call has changed anything. */
@ExtendWith(Rewritten.class)
class LWLockStackTest {
    @Test
    void whoeverGetsTheLockHasTheStackToReleaseIt() throws Exception {
        for (Consumer<LWLock> take :
                List.<Consumer<LWLock>>of(LWLock::lockExclusive, LWLock::tryLockExclusive, LWLock::tryLockShared)) {
            Fault.FULL_STACK.atEachPoint(victim -> {
                LWLock lock = new LWLock();
                victim.run(() -> {
                    take.accept(lock);
                    if (lock.isLockedExclusive()) {
                        lock.downgrade();
                    }
                    lock.unlockShared();
                });
                assertTrue(lock.toString().endsWith("[free]"), lock::toString);
            });
        }
    }

    @Test
    void anUnlockForAnotherThreadCanBeRepeated() throws Exception {
        Fault.FULL_STACK.atEachPoint(victim -> {
            try (Sleepers sleepers = new Sleepers()) {
                LWLock lock = sleepers.lock(Policy.BARGING);
                lock.lockExclusive();
                assertEquals(ASLEEP, sleepers.start("waiter", lock::lockExclusiveOrWait));
                if (victim.run(lock::unlockExclusive) != null) {
                    lock.unlockExclusive();
                }
                assertEquals("waiter", sleepers.takeWoken());
            }
        });
    }

    @Test
    void readingTheStatisticsLeavesTheQueueUnlocked() throws Exception {
        Fault.FULL_STACK.atEachPoint(victim -> {
            LWLock lock = new LWLock();
            victim.run(lock::statistics);
            assertEquals(0, lock.statistics().waits());
        });
    }
}
