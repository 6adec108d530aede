package io.latchwork.lwlock;

import io.latchwork.internal.Parker;
import io.latchwork.internal.Stopwatch;
import io.latchwork.testing.FirstUse;
import io.latchwork.testing.HandClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class LWLockFirstUseTest {
    /** The lock has no owner, so a waiter can release it for the holder while it is parked. */
    public static final class Waits extends FirstUse implements Parker {
        private static final Duration HOUR = Duration.ofHours(1);

        // The stopwatch is first read just after a waiter has locked the queue.
        private final Stopwatch stopwatch =
                new Stopwatch(HandClock.showing(Duration.ZERO).afterEachReading(this::fromHere));
        private final LWLock lock = new LWLock(new Tuning(LWLock.Policy.FAIR_TO_WRITERS, 1, this, stopwatch));
        private boolean timeIsUp;

        @Override
        protected void run() throws InterruptedException {
            lock.lockExclusive();
            lock.lockShared();
            lock.unlockShared();
            lock.lockExclusive();
            untilHere();
            lock.lockExclusiveOrWait();
            lock.tryLockExclusive();
            lock.downgrade();
            untilHere();
            lock.tryLockExclusive(HOUR);
            untilHere();
        }

        @Override
        public long nanoTime() {
            if (timeIsUp) {
                lock.unlockShared();
                return Long.MAX_VALUE / 2;
            }
            return 0;
        }

        @Override
        public void park(Object blocker) {
            lock.unlockExclusive();
        }

        @Override
        public void parkNanos(Object blocker, long nanos) {
            timeIsUp = true;
        }

        @Override
        public void unpark(Thread thread) {}
    }

    @Test
    void queueingWakingAndGivingUpNeedNoMemoryEvenTheFirstTime() throws Exception {
        FirstUse.assertAllocatesNothing(Waits.class);
    }
}
