package io.latchwork.readmostly;

import static io.latchwork.lwlock.Sleepers.ASLEEP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Stopwatch;
import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.Sleepers;
import io.latchwork.testing.HandClock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RevocationTest {
    private final Sleepers sleepers = new Sleepers();

    /** One step for each reading of the stopwatch, which is read before a revocation and at its end. */
    private final Queue<Runnable> steps = new ArrayDeque<>();

    private final ReadMostlyLock lock = new ReadMostlyLock(
            sleepers.lock(LWLock.Policy.FAIR_TO_WRITERS),
            2,
            256,
            0,
            sleepers,
            new Stopwatch(HandClock.showing(Duration.ZERO).afterEachReading(() -> {
                if (!steps.isEmpty()) {
                    steps.remove().run();
                }
            })));

    @AfterEach
    void endTheSleepers() {
        sleepers.close();
    }

    @Test
    void aWriterLooksPastAFreeSlot() {
        long[] tickets = {lock.lockShared(), lock.lockShared()};
        int low = Slots.slotOf(tickets[0]) == 0 ? 0 : 1;
        lock.unlockShared(tickets[low]);
        assertFalse(lock.tryLockExclusive());
        lock.unlockShared(tickets[1 - low]);
        assertTrue(lock.tryLockExclusive());
    }

    @Test
    void aWriterWaitsForTheReaderInTheLastSlotToo() throws Exception {
        long[] tickets = {lock.lockShared(), lock.lockShared()};
        int low = Slots.slotOf(tickets[0]) == 0 ? 0 : 1;
        assertEquals(ASLEEP, sleepers.start("writer", () -> lock.tryLockExclusive(Duration.ofHours(1))));
        lock.unlockShared(tickets[low]);
        assertEquals("", sleepers.takeWoken());
        lock.unlockShared(tickets[1 - low]);
        assertEquals("writer", sleepers.takeWoken());
    }

    /** A reader in a slot would let a second writer revoke the bias, and write the statistics at the same time. */
    @Test
    void theBiasStaysRevokedUntilTheRevocationIsCounted() throws Exception {
        long early = lock.lockShared();
        long[] late = new long[1];
        steps.add(() -> {});
        steps.add(() -> {
            lock.unlockShared(early);
            late[0] = lock.lockShared();
        });
        assertEquals(ASLEEP, sleepers.start("writer", () -> lock.tryLockExclusive(Duration.ofHours(1))));
        assertEquals(false, sleepers.expire("writer", () -> {}));
        assertEquals(Tickets.IN_LEDGER, late[0] & Tickets.KIND);
        assertFalse(lock.toString().contains("revoked"), lock::toString);
    }
}
