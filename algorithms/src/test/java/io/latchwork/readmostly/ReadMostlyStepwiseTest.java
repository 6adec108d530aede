package io.latchwork.readmostly;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Parker;
import io.latchwork.internal.Stopwatch;
import io.latchwork.lwlock.LWLock;
import io.latchwork.testing.Steps;
import io.latchwork.testing.Stepwise;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Making the first lock rehearses a revocation, so that is among the steps that are counted. */
@ExtendWith(Stepwise.class)
class ReadMostlyStepwiseTest {
    @Test
    void aReaderStopsSpinningBehindAWriter() throws Exception {
        Steps.assertEnds(() -> {
            ReadMostlyLock lock = spinningLock();
            lock.lockExclusive();
            assertEquals(0, lock.tryLockShared(Duration.ofNanos(1)));
        });
    }

    @Test
    void aWriterStopsSpinningBehindAReaderAndRevokesTheBias() throws Exception {
        Steps.assertEnds(() -> {
            ReadMostlyLock lock = spinningLock();
            long ticket = lock.lockShared();
            assertFalse(lock.tryLockExclusive(Duration.ofNanos(1)));
            assertEquals(1, lock.statistics().revocations());
            lock.unlockShared(ticket);
            assertTrue(lock.tryLockExclusive());
        });
    }

    private static ReadMostlyLock spinningLock() {
        return new ReadMostlyLock(
                new LWLock(LWLock.Policy.FAIR_TO_WRITERS), 1, 1, 8, Parker.system(), Stopwatch.STOPPED);
    }
}
