package io.latchwork.lwlock;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Parker;
import io.latchwork.testing.Background;
import io.latchwork.testing.HandClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class LWLockStatisticsTest {
    private final HandClock clock = new HandClock();
    private final LWLock lock = new LWLock(new Tuning(LWLock.Policy.BARGING, 0, Parker.system(), clock.stopwatch()));

    @Test
    void takingAFreeLockAndARefusedTryAreNoWaits() {
        lock.lockExclusive();
        assertFalse(lock.tryLockShared());
        assertEquals("0 waits for 0.0 ms", lock.statistics().toString());
        lock.unlockExclusive();
        assertTrue(lock.toString().endsWith("[free]"), lock::toString);
    }

    @Test
    void aWaitCountsWhenItBeginsAndItsTimeWhenItEnds() throws Exception {
        lock.lockExclusive();
        Background<?> reader = Background.run(lock::lockShared).asleep();
        clock.passSeconds(100);
        Background<?> watcher = Background.run(lock::lockExclusiveOrWait).asleep();
        clock.passSeconds(10);
        Background<?> quitter = Background.run(lock::lockExclusiveInterruptibly).asleep();
        clock.passSeconds(1);
        LWLockStatistics early = lock.statistics();

        quitter.thread().interrupt();
        assertInstanceOf(InterruptedException.class, quitter.thrown());
        assertEquals(Duration.ofSeconds(1), lock.statistics().waitTime());
        lock.unlockExclusive();
        reader.result();
        watcher.result();

        assertEquals("3 waits for 0.0 ms", early.toString());
        assertEquals(3, lock.statistics().waits());
        assertEquals(Duration.ofSeconds(111 + 11 + 1), lock.statistics().waitTime());
    }

    @Test
    void theTextGivesMilliseconds() {
        assertEquals("2 waits for 1.5 ms", new LWLockStatistics(2, 1_500_000).toString());
    }

    @Test
    void aUsersLockHasARunningClock() throws Exception {
        for (LWLock.Policy policy : LWLock.Policy.values()) {
            LWLock usual = new LWLock(policy);
            usual.lockExclusive();
            Background<?> reader = Background.run(usual::lockShared).asleep();
            Thread.sleep(2);
            usual.unlockExclusive();
            reader.result();
            assertTrue(usual.statistics().waitTime().toMillis() >= 1, usual.statistics()::toString);
        }
    }
}
