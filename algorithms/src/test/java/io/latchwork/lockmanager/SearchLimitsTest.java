package io.latchwork.lockmanager;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

/** The search for a better order gives up at the limits that the manual names, and not before. */
class SearchLimitsTest {
    @Test
    void itMovesAtMost1024Requests() {
        assertFalse(isVictim(1024, 0));
        assertTrue(isVictim(1025, 0));
    }

    /**
     * To move one of 600 readers it passes the idle holders, and on average looks at 3,300 other holders and waiters and
     * arranges 900 waiters and constraints.
     */
    @Test
    void itTakesAtMostTenMillionSteps() {
        assertFalse(isVictim(600, 12_200));
        assertTrue(isVictim(600, 12_750));
    }

    /** A backend waits for readers, each of which must go before a writer that waits for that backend. */
    private static boolean isVictim(int readers, int idleHolders) {
        Tangle tangle = new Tangle();
        Locker start = tangle.newRequest(1, SHARE);
        tangle.newRequest(1, EXCLUSIVE);
        for (int i = 0; i < idleHolders; i++) {
            tangle.newRequest(0, SHARE);
        }
        for (int i = 0; i < readers; i++) {
            tangle.request(tangle.newRequest(0, SHARE), 1, SHARE);
        }
        tangle.request(start, 0, EXCLUSIVE);
        return !new DeadlockSearch(start).findDeadlock().isEmpty();
    }
}
