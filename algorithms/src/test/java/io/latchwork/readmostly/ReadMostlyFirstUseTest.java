package io.latchwork.readmostly;

import io.latchwork.internal.Stopwatch;
import io.latchwork.lwlock.LWLock;
import io.latchwork.testing.FirstUse;
import io.latchwork.testing.HandClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ReadMostlyFirstUseTest {
    /** A timed writer reads the clock before it takes the gate, and again once it has moved the reader. */
    public static final class Holds extends FirstUse {
        private final ReadMostlyLock lock = new ReadMostlyLock(
                new LWLock(),
                1,
                1,
                1,
                HandClock.showing(Duration.ZERO).afterEachReading(this::atTheClock),
                new Stopwatch(HandClock.showing(Duration.ZERO).afterEachReading(this::fromHere)));
        private long inSlot;
        private int readings;

        @Override
        protected void run() throws InterruptedException {
            fromHere();
            inSlot = lock.lockShared();
            untilHere();
            long inLedger = lock.lockShared();
            fromHere();
            lock.unlockShared(inLedger);
            untilHere();
            lock.tryLockExclusive(Duration.ofHours(1));
            lock.unlockExclusive();
            untilHere();
        }

        private void atTheClock() {
            fromHere();
            if (++readings == 2) {
                lock.unlockShared(inSlot);
                untilHere();
            }
        }
    }

    @Test
    void readingRevokingAndUnlockingNeedNoMemoryEvenTheFirstTime() throws Exception {
        FirstUse.assertAllocatesNothing(Holds.class);
    }
}
