package io.latchwork.readmostly;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.kit.Checked;
import io.latchwork.kit.Verdict;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class BurstCheck {
    private static final int HOLDS = 70_000;

    @Test
    void theLastTicketOfABurstStaysValid() {
        ReadMostlyLock lock = new ReadMostlyLock();
        long[] tickets = new long[HOLDS];
        Arrays.setAll(tickets, i -> lock.lockShared());
        for (int i = 0; i < HOLDS - 1; i++) {
            lock.unlockShared(tickets[i]);
        }
        for (int i = 0; i < HOLDS - 1; i++) {
            tickets[i] = lock.lockShared();
        }
        for (long ticket : tickets) {
            assertFalse(lock.tryLockExclusive(), "Exclusion");
            lock.unlockShared(ticket);
        }
        assertTrue(lock.tryLockExclusive(), "every hold has ended");
        Checked.within(Verdict.SAMPLED, "two bursts of " + HOLDS + " shared holds, and one that outlasts the first");
    }
}
