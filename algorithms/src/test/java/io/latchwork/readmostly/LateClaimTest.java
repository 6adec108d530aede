package io.latchwork.readmostly;

import static io.latchwork.lwlock.Sleepers.ASLEEP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Stopwatch;
import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.Sleepers;
import io.latchwork.testing.Counters;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A reader that looked before a revocation can claim its slot during it, and stand still before it looks again. */
class LateClaimTest {
    /** The end of a second revocation would let readers into the slots, which the first writer looks at no more. */
    @Test
    void aSecondWriterPassesTheClaimAndDoesNotRevokeAgain() throws Exception {
        try (Sleepers sleepers = new Sleepers()) {
            ReadMostlyLock lock = new ReadMostlyLock(
                    sleepers.lock(LWLock.Policy.FAIR_TO_WRITERS), 1, 256, 0, sleepers, Stopwatch.STOPPED);
            long early = lock.lockShared();
            assertEquals(ASLEEP, sleepers.start("first", () -> lock.tryLockExclusive(Duration.ofHours(1))));
            lock.unlockShared(early);
            assertNotEquals(Tickets.NONE, Slots.claim((long[]) Counters.get(lock, "table"), 0));

            assertEquals(true, sleepers.start("second", () -> lock.tryLockExclusive(Duration.ofHours(1))));
            assertTrue(lock.toString().contains("bias revoked"), lock::toString);
            lock.unlockExclusive();
            assertEquals(true, sleepers.resume("first"));
            assertEquals(1, lock.statistics().revocations());
        }
    }
}
