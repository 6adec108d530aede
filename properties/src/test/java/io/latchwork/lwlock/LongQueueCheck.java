package io.latchwork.lwlock;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.kit.Checked;
import io.latchwork.kit.Verdict;
import io.latchwork.testing.Crowd;
import org.junit.jupiter.api.Test;

/** Queues that are far longer than those of the other checks. */
class LongQueueCheck {
    private static final int READERS = 2000;

    private final Crowd crowd = new Crowd();
    private final LWLock lock = new LWLock(new Tuning(LWLock.Policy.BARGING, 0, crowd));

    @Test
    void aDowngradeWakesEveryReaderOfALongQueue() throws Exception {
        lock.lockExclusive();
        crowd.gather(
                1 + READERS,
                number -> {
                    if (number == 0) {
                        assertFalse(lock.tryLockExclusive(Crowd.TIMEOUT), "Exclusion");
                    } else {
                        assertTrue(lock.tryLockShared(Crowd.TIMEOUT), "a reader slept through the downgrade");
                    }
                },
                lock::downgrade);
        Checked.within(Verdict.SAMPLED, "a downgrade with a writer and " + READERS + " readers queued");
    }

    @Test
    void readersThatGiveUpStrandNobodyInALargeBatch() throws Exception {
        lock.lockExclusive();
        crowd.late(number -> number > 0 && number < READERS - 1);
        crowd.gather(
                READERS,
                number -> assertEquals(
                        number == 0 || number == READERS - 1, lock.tryLockShared(Crowd.TIMEOUT), "NoStrandedWaiter"),
                lock::unlockExclusive);
        Checked.within(Verdict.SAMPLED, READERS + " readers, of which all but two time out as they are picked");
    }
}
