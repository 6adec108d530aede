package io.latchwork.lwlock;

import static io.latchwork.lwlock.LWLock.Policy.BARGING;
import static io.latchwork.lwlock.LWLock.Policy.FAIR_TO_WRITERS;
import static io.latchwork.lwlock.Sleepers.ASLEEP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.lwlock.LWLock.Policy;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who is woken, and when. As in the manual, S is a reader, X a writer and F waits until the lock is free. A v is virtual. */
class WakeUpsTest {
    private static final Duration HOUR = Duration.ofHours(1);

    private final Sleepers sleepers = new Sleepers();
    private LWLock lock;

    @AfterEach
    void endTheSleepers() {
        sleepers.close();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # the queue,     woken under BARGING, and under FAIR_TO_WRITERS
            S1 S2 X3 S4,     S1 S2,               S1 S2
            X1 S2 S3,        X1,                  X1
            F1 X2 S3,        F1 X2,               F1 X2
            S1 X2 F3 S4 F5,  F3 F5 S1,            F3 F5 S1
            vX1 vX2,         vX1,                 vX1
            vX1 vX2 X3 X4,   vX1 X3,              vX1 X3
            vX1 S2 X3,       vX1 S2,              vX1 X3
            vX1 S2,          vX1 S2,              vX1
            vS1 X2,          vS1 X2,              vS1 X2
            vS1 S2 X3,       vS1 S2,              vS1 S2
            vS1 vX2 vS3 S4,  vS1 S4,              vS1
            F1 vX2 X3,       F1 vX2 X3,           F1 vX2 X3
            """)
    void aReleaseWakesTheHeadAndAStandInForVirtualThreads(String queue, String barging, String fair) throws Exception {
        for (Policy policy : Policy.values()) {
            queueBehindAWriter(policy, queue);
            lock.unlockExclusive();
            String woken = policy == BARGING ? barging : fair;
            assertWoken(woken);
            long counted = woken.replaceAll("v\\w+|[^vSX]", "").length();
            assertEquals(counted == 0 ? "" : counted + " woken", partOfTheText("\\d+ woken"));
            sleepers.close();
        }
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # the queue,     woken under BARGING, and under FAIR_TO_WRITERS
            S1 X2 S3 F4,     S1 S3,               S1
            X1 S2,           S2,                  ''
            F1,              '',                  ''
            vS1 X2,          vS1,                 vS1
            """)
    void aDowngradeWakesOnlyReaders(String queue, String barging, String fair) throws Exception {
        for (Policy policy : Policy.values()) {
            queueBehindAWriter(policy, queue);
            lock.downgrade();
            assertWoken(policy == BARGING ? barging : fair);
            sleepers.close();
        }
    }

    @Test
    void untilTheWokenHaveTriedOnlyUntilFreeWaitersAreWoken() throws Exception {
        queueBehindAWriter(BARGING, "X1 X2");
        lock.unlockExclusive();
        assertWoken("X1");
        lock.lockShared();
        queue("F3");
        lock.lockShared();
        lock.unlockShared();
        assertWoken("");
        lock.unlockShared();
        assertWoken("F3");
        assertEquals(false, sleepers.resume("F3"));
        assertEquals(true, sleepers.resume("X1"));
        assertWoken("");
        assertState("exclusive, waiters queued");
    }

    @Test
    void aBargingDowngradeWakesReadersAlthoughAWriterIsOnItsWay() throws Exception {
        queueBehindAWriter(BARGING, "X1 S2");
        lock.unlockExclusive();
        lock.lockExclusive();
        lock.downgrade();
        assertWoken("X1 S2");
        assertState("1 shared, 2 woken");
    }

    @ParameterizedTest
    @CsvSource({"X1 X2, X1", "S1 X2, S1", "vX1 vX2, vX1", "vS1 vX2, vS1"})
    void aWaiterThatLosesToANewcomerKeepsItsTurn(String queue, String first) throws Exception {
        for (Policy policy : Policy.values()) {
            queueBehindAWriter(policy, queue);
            String queued = lock.toString();
            lock.unlockExclusive();
            assertWoken(first);
            assertTrue(lock.tryLockExclusive());
            assertEquals(ASLEEP, sleepers.resume(first));
            assertEquals(queued, lock.toString());
            assertEquals(3, lock.statistics().waits());
            lock.unlockExclusive();
            assertWoken(first);
            assertEquals(true, sleepers.resume(first));
            assertEquals("", partOfTheText("\\d+ woken"));
            sleepers.close();
        }
    }

    @Test
    void theLastWokenReaderWakesThoseWhoWerePutOffForIt() throws Exception {
        queueBehindAWriter(BARGING, "S1 S2");
        lock.unlockExclusive();
        lock.lockExclusive();
        queue("S3");
        lock.unlockExclusive();
        assertEquals(true, sleepers.resume("S1"));
        assertWoken("S1 S2");
        assertEquals(true, sleepers.resume("S2"));
        assertWoken("S3");
    }

    @Test
    void noReaderIsWokenWhileAFairWriterWaitsForACarrier() throws Exception {
        queueBehindAWriter(FAIR_TO_WRITERS, "vX1 S2 vS3");
        lock.unlockExclusive();
        assertWoken("vX1");
        assertFalse(lock.tryLockShared());
        lock.lockExclusive();
        queue("X4 X5");
        lock.unlockExclusive();
        assertWoken("X4");
        assertState("free, waiters queued, 1 woken, new readers held back");
        assertEquals(true, sleepers.resume("X4"));
        lock.downgrade();
        assertWoken("");
        lock.unlockShared();
        assertWoken("X5");
        assertEquals(true, sleepers.resume("X5"));
        assertInstanceOf(InterruptedException.class, sleepers.interrupt("vS3"));
        lock.unlockExclusive();
        assertWoken("");
        assertEquals(true, sleepers.resume("vX1"));
        lock.unlockExclusive();
        assertWoken("S2");
    }

    @Test
    void aWriterThatGivesUpWakesTheReadersThatItHeldBack() throws Exception {
        queueBehindAWriter(FAIR_TO_WRITERS, "X1 S2 F3 X4 S5");
        lock.downgrade();
        assertInstanceOf(InterruptedException.class, sleepers.interrupt("X1"));
        assertWoken("S2");
        assertEquals(true, sleepers.resume("S2"));
        assertEquals(false, sleepers.expire("X4", () -> {}));
        assertWoken("S5");
        assertState("2 shared, until-free waiters queued, 1 woken");
    }

    @ParameterizedTest
    @CsvSource({"X1 S2 S3, X1", "S1 X2 S3, S1", "F1 S2, F1"})
    void givingUpBehindAWriterWakesNobody(String queue, String quitter) throws Exception {
        queueBehindAWriter(BARGING, queue);
        assertInstanceOf(InterruptedException.class, sleepers.interrupt(quitter));
        assertWoken("");
        assertState("exclusive, waiters queued");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # the queue, the quitter, woken, then the lock is
            X1 X2,       X1,  X1 X2,    'free, 1 woken'
            S1 X2,       S1,  S1 X2,    'free, 1 woken'
            S1 S2 X3,    S1,  S1 S2,    'free, waiters queued, 1 woken'
            vX1 vX2,     vX1, vX1 vX2,  free
            vX1 X2 X3,   vX1, vX1 X2,   'free, waiters queued, 1 woken'
            F1 X2 X3,    F1,  F1 X2,    'free, waiters queued, 1 woken'
            """)
    void aWaiterThatIsPickedAsItGivesUpPassesItsTurnOn(String queue, String quitter, String woken, String state)
            throws Exception {
        queueBehindAWriter(BARGING, queue);
        Object outcome = sleepers.expire(quitter, lock::unlockExclusive);
        assertTrue(quitter.equals("F1") ? outcome instanceof TimeoutException : outcome.equals(false));
        assertWoken(woken);
        assertState(state);
    }

    private void queueBehindAWriter(Policy policy, String names) throws InterruptedException {
        lock = sleepers.lock(policy);
        lock.lockExclusive();
        queue(names);
    }

    private void queue(String names) throws InterruptedException {
        for (String name : names.split(" ", -1)) {
            assertEquals(ASLEEP, sleepers.start(name, () -> acquire(name)));
        }
    }

    private boolean acquire(String name) throws InterruptedException, TimeoutException {
        if (name.contains("F")) {
            return lock.lockExclusiveOrWait(HOUR);
        }
        return name.contains("S") ? lock.tryLockShared(HOUR) : lock.tryLockExclusive(HOUR);
    }

    private void assertWoken(String names) {
        assertEquals(names, sleepers.takeWoken(), lock::toString);
    }

    private void assertState(String expected) {
        assertEquals(expected, lock.toString().replaceAll(".*\\[|]", ""));
    }

    private String partOfTheText(String pattern) {
        return lock.toString().replaceAll("(" + pattern + ")|.", "$1");
    }
}
