package io.latchwork.lwlock;

import static io.latchwork.lwlock.Sleepers.ASLEEP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.testing.Counters;
import io.latchwork.testing.Crowd;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Long queues and many holds. S is a reader, X a writer and F waits until the lock is free. A v is virtual. */
class LWLockSizesTest {
    private final Sleepers sleepers = new Sleepers();
    private final Crowd crowd = new Crowd(sleepers);
    private LWLock lock;
    private int shared;
    private int exclusive;
    private int sawItFree;

    @AfterEach
    void endTheSleepers() {
        sleepers.close();
    }

    /** A count of exactly 65,536 is zero in any narrower field. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            # policy,        the queue,             downgrade, woken, then: shared, exclusive, saw it free
            BARGING,         S*65600 X,             false,     65600, 65600, 0, 0
            FAIR_TO_WRITERS, vS*300 S*5000 X,       false,     5300,  5300,  0, 0
            BARGING,         X*300 S*65600 X S F,   true,      65601, 65602, 0, 0
            BARGING,         X vS*5000 X S*300,     true,      5300,  5301,  0, 0
            FAIR_TO_WRITERS, S*5000 X,              true,      5000,  5001,  0, 0
            BARGING,         X F*65600,             false,     65601, 0,     1, 65600
            FAIR_TO_WRITERS, S X*65536,             false,     1,     1,     0, 0
            BARGING,         vX X*65536,            false,     2,     0,     1, 0
            BARGING,         vX*65600 S,            false,     2,     1,     0, 0
            FAIR_TO_WRITERS, vX S*5000 X,           false,     2,     0,     1, 0
            """)
    void aReleaseWakesAllWhoAreDueAndTheRestCanLeave(
            Policy policy, String queue, boolean downgrade, int woken, int readers, int writers, int watchers)
            throws Exception {
        List<String> kinds = expand(queue);
        crowd.virtual(number -> kinds.get(number).startsWith("v"));
        lockExclusively(policy);
        crowd.gather(kinds.size(), number -> acquire(kinds.get(number)), () -> {
            assertEquals(kinds.size(), lock.statistics().waits());
            release(downgrade);
            assertEquals(woken, crowd.takeWakeUps());
        });
        assertEquals(List.of(readers, writers, watchers), List.of(shared, exclusive, sawItFree));
        releaseEverything();
    }

    @ParameterizedTest
    @CsvSource({"S, false", "S, true", "F, false"})
    void thoseWhoGiveUpAsTheyArePickedStrandNobodyInTheirBatch(String kind, boolean downgrade) throws Exception {
        for (Policy policy : Policy.values()) {
            for (int parity : new int[] {0, 1}) {
                crowd.late(number -> number % 2 == parity);
                lockExclusively(policy);
                crowd.gather(600, number -> acquire(kind), () -> release(downgrade));
                assertEquals(300, shared + sawItFree - (downgrade ? 1 : 0));
                releaseEverything();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aLongQueueKeepsItsOrderWhileItsHeadLosesAgainAndAgain(Policy policy) throws Exception {
        int size = 260;
        lockExclusively(policy);
        for (int i = 0; i < size; i++) {
            assertEquals(ASLEEP, sleepers.start("X" + i, () -> lock.tryLockExclusive(Crowd.TIMEOUT)));
        }
        for (int loss = 0; loss < size; loss++) {
            lock.unlockExclusive();
            assertEquals("X0", sleepers.takeWoken());
            assertTrue(lock.tryLockExclusive());
            assertEquals(ASLEEP, sleepers.resume("X0"));
        }
        for (int i = 0; i < size; i++) {
            lock.unlockExclusive();
            assertEquals("X" + i, sleepers.takeWoken());
            assertEquals(true, sleepers.resume("X" + i));
        }
        releaseEverything();
    }

    @Test
    void onlyTheLastOfTheMostHoldsWakesAWriter() throws Exception {
        lock = ParkedLocks.of(Policy.BARGING, crowd);
        for (int holds = 0; holds < LWLock.MAX_COUNT; holds++) {
            lock.lockShared();
            assertFalse(lock.tryLockExclusive());
        }
        crowd.gather(1, number -> lock.lockExclusive(), () -> {
            for (int holds = 0; holds < LWLock.MAX_COUNT; holds++) {
                assertEquals(0, crowd.takeWakeUps());
                lock.unlockShared();
            }
            assertEquals(1, crowd.takeWakeUps());
        });
        exclusive = 1;
        releaseEverything();
    }

    @ParameterizedTest
    @ValueSource(ints = {31, 32})
    void waitsAreCountedPastAnInt(int bits) throws Exception {
        lockExclusively(Policy.BARGING);
        crowd.gather(1, number -> acquire("S"), () -> {});
        Counters.set(Counters.get(lock, "contention"), "waits", (1L << bits) - 1);
        crowd.gather(2, number -> acquire("S"), () -> release(false));
        assertEquals((1L << bits) + 1, lock.statistics().waits());
    }

    private static List<String> expand(String queue) {
        List<String> kinds = new ArrayList<>();
        for (String run : queue.split(" ", -1)) {
            String[] parts = run.split("\\*", -1);
            kinds.addAll(Collections.nCopies(parts.length == 1 ? 1 : Integer.parseInt(parts[1]), parts[0]));
        }
        return kinds;
    }

    private void lockExclusively(Policy policy) {
        lock = ParkedLocks.of(policy, crowd);
        lock.lockExclusive();
        exclusive = 1;
        sawItFree = 0;
    }

    private void acquire(String kind) throws InterruptedException {
        if (kind.endsWith("S")) {
            int taken = lock.tryLockShared(Crowd.TIMEOUT) ? 1 : 0;
            shared += taken;
        } else if (kind.endsWith("X")) {
            int taken = lock.tryLockExclusive(Crowd.TIMEOUT) ? 1 : 0;
            exclusive += taken;
        } else if (seesItFree()) {
            sawItFree++;
        }
    }

    private boolean seesItFree() throws InterruptedException {
        try {
            return !lock.lockExclusiveOrWait(Crowd.TIMEOUT);
        } catch (TimeoutException e) {
            return false;
        }
    }

    private void release(boolean downgrade) {
        exclusive--;
        if (downgrade) {
            lock.downgrade();
            shared++;
        } else {
            lock.unlockExclusive();
        }
    }

    private void releaseEverything() {
        for (; shared > 0; shared--) {
            assertFalse(lock.tryLockExclusive());
            lock.unlockShared();
        }
        if (exclusive > 0) {
            release(false);
        }
        assertTrue(lock.toString().endsWith("[free]"), lock::toString);
    }
}
