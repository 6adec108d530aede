package io.latchwork.lwlock;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.testing.Counters;
import io.latchwork.testing.HandClock;
import io.latchwork.testing.Steps;
import io.latchwork.testing.Stepwise;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Stepwise.class)
class LWLockStepwiseTest {
    /** Readers of a lock that has reached its limit of shared holds, or does so as the first of them starts to wait. */
    private static final class FullLock {
        final HandClock clock = new HandClock();
        final LWLock lock = new LWLock(new Tuning(Policy.BARGING, 0, clock));
        long holds = LWLock.MAX_COUNT;

        FullLock(boolean afterAWriter) throws Exception {
            if (afterAWriter) {
                lock.lockExclusive();
                clock.afterNextReading(this::fill);
            } else {
                fill();
            }
        }

        private void fill() throws ReflectiveOperationException {
            Counters.set(lock, "state", LWLock.MAX_COUNT);
        }

        void enter() throws InterruptedException {
            try {
                assertTrue(lock.tryLockShared(Duration.ofHours(1)));
                holds++;
            } catch (IllegalStateException refused) {
                assertTrue(refused.getMessage().contains("limit"), refused::toString);
            }
        }

        void leave() {
            lock.unlockShared();
            holds--;
        }
    }

    @Test
    void aBlockedThreadStopsSpinning() throws Exception {
        for (int spins : new int[] {0, 1, 8}) {
            LWLock lock = new LWLock(new Tuning(Policy.BARGING, spins, Parker.system()));
            lock.lockExclusive();
            Steps.assertEnds(() -> assertFalse(lock.tryLockShared(Duration.ofNanos(1))));
            Steps.assertEnds(() -> assertFalse(lock.tryLockExclusive(Duration.ofNanos(1))));
        }
    }

    @Test
    void theLimitOfSharedHoldsStandsWhileOneReaderReplacesAnother() throws Exception {
        for (boolean afterAWriter : new boolean[] {false, true}) {
            for (int next = 0, steps = 1; next < steps; next++) {
                int leavesAt = next;
                FullLock full = new FullLock(afterAWriter);
                steps = Steps.run(full::enter, (step, target) -> {
                    if (step == leavesAt && !full.lock.isLockedExclusive()) {
                        full.leave();
                    } else if (step == leavesAt + 1 && !full.lock.isLockedExclusive()) {
                        full.enter();
                    }
                });
                assertTrue(full.lock.toString().endsWith("[" + full.holds + " shared]"), full.lock::toString);
            }
        }
    }
}
