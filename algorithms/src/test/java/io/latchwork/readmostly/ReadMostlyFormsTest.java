package io.latchwork.readmostly;

import static io.latchwork.lwlock.Sleepers.ASLEEP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Stopwatch;
import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.Sleepers;
import io.latchwork.testing.HandClock;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Every form of reading and of writing meets each kind of holder. The lock has two slots. */
class ReadMostlyFormsTest {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final int WRITES_PER_CLEARING = 4;

    private final Sleepers sleepers = new Sleepers();
    private final HandClock clock = new HandClock();
    private final LWLock gate = sleepers.lock(LWLock.Policy.FAIR_TO_WRITERS);
    private ReadMostlyLock lock = new ReadMostlyLock(gate, 2, WRITES_PER_CLEARING, 1, clock, clock.stopwatch());

    private final Callable<Long> interruptibleRead = () -> lock.lockSharedInterruptibly();
    private final Callable<Long> timedRead = () -> lock.tryLockShared(HOUR);
    private final List<Callable<Long>> waitingReads = List.of(() -> lock.lockShared(), interruptibleRead, timedRead);

    private final Callable<Boolean> plainWrite = () -> {
        lock.lockExclusive();
        return true;
    };
    private final Callable<Boolean> interruptibleWrite = () -> {
        lock.lockExclusiveInterruptibly();
        return true;
    };
    private final Callable<Boolean> timedWrite = () -> lock.tryLockExclusive(HOUR);
    private final List<Callable<Boolean>> waitingWrites = List.of(plainWrite, interruptibleWrite, timedWrite);

    @AfterEach
    void endTheSleepers() {
        sleepers.close();
    }

    @Test
    void readersFillTheSlotsAndThenShareTheGate() throws Exception {
        List<Callable<Long>> reads = new ArrayList<>(waitingReads);
        reads.addAll(List.of(lock::tryLockShared, () -> lock.tryLockShared(Duration.ZERO)));
        for (Callable<Long> read : reads) {
            List<Long> tickets = new ArrayList<>();
            for (String state : List.of("1 in slots, free", "2 in slots, free", "2 in slots, 1 shared")) {
                tickets.add(read.call());
                assertState(state);
            }
            for (long ticket : tickets) {
                assertFalse(lock.tryLockExclusive());
                lock.unlockShared(ticket);
            }
            assertState("0 in slots, free");
        }
    }

    @Test
    void aReaderThatSleptLeavesTheGateForASlot() throws Exception {
        for (Callable<Long> read : waitingReads) {
            lock.lockExclusive();
            assertEquals(ASLEEP, sleepers.start("reader", read));
            lock.unlockExclusive();
            long ticket = (Long) sleepers.resume("reader");
            assertState("1 in slots, free");
            lock.unlockShared(ticket);
        }
    }

    @Test
    void aReaderThatGivesUpHoldsNothing() throws Exception {
        lock.lockExclusive();
        for (Callable<Long> read : List.of(interruptibleRead, timedRead)) {
            assertEquals(ASLEEP, sleepers.start("reader", read));
            assertInstanceOf(InterruptedException.class, sleepers.interrupt("reader"));
        }
        assertEquals(ASLEEP, sleepers.start("reader", timedRead));
        assertEquals(HOUR, sleepers.timeoutOf("reader"));
        assertEquals(0L, sleepers.expire("reader", () -> {}));
        assertState("0 in slots, exclusive");
    }

    @Test
    void aWriterWaitsForTheLastReaderAndCountsThatTime() throws Exception {
        int revocations = 0;
        for (Callable<Boolean> write : waitingWrites) {
            long[] tickets = {lock.lockShared(), lock.lockShared()};
            assertEquals(ASLEEP, sleepers.start("writer", write));
            assertState("2 in slots, bias revoked, 1 shared, waiters queued, new readers held back");
            for (long ticket : tickets) {
                assertEquals("", sleepers.takeWoken());
                clock.passSeconds(5);
                lock.unlockShared(ticket);
            }
            assertEquals("writer", sleepers.takeWoken());
            assertEquals(true, sleepers.resume("writer"));
            assertState("0 in slots, exclusive");
            lock.unlockExclusive();
            assertEquals(++revocations, lock.statistics().revocations());
            assertEquals(
                    Duration.ofSeconds(10L * revocations), lock.statistics().revocationTime());
        }
    }

    @Test
    void aWriterThatGivesUpRestoresTheBias() throws Exception {
        for (Callable<Boolean> write : List.of(interruptibleWrite, timedWrite)) {
            long ticket = lock.lockShared();
            assertEquals(ASLEEP, sleepers.start("writer", write));
            assertInstanceOf(InterruptedException.class, sleepers.interrupt("writer"));
            assertState("1 in slots, 1 shared");
            lock.unlockShared(ticket);
            assertState("0 in slots, free");
        }
        assertEquals(2, lock.statistics().revocations());
    }

    @Test
    void aWriterHasOneTimeoutForBothOfItsWaits() throws Exception {
        lock.lockExclusive();
        assertEquals(ASLEEP, sleepers.start("reader", timedRead));
        assertEquals(ASLEEP, sleepers.start("writer", timedWrite));
        assertEquals(HOUR, sleepers.timeoutOf("writer"));
        clock.passSeconds(100);
        lock.unlockExclusive();
        assertNotEquals(0L, sleepers.resume("reader"));
        assertEquals(ASLEEP, sleepers.resume("writer"));
        assertEquals(HOUR.minusSeconds(100), sleepers.timeoutOf("writer"));
        assertEquals(false, sleepers.expire("writer", () -> {}));
        assertState("1 in slots, 1 shared");
    }

    /** The stopwatch is read after the writer has seen the reader, and before it revokes the bias. */
    @Test
    void aWriterDoesNotWaitForAReaderThatHasJustLeft() throws Exception {
        List<Long> staying = new ArrayList<>();
        Stopwatch hooked = new Stopwatch(HandClock.showing(Duration.ZERO).afterEachReading(() -> {
            staying.forEach(lock::unlockShared);
            staying.clear();
        }));
        lock = new ReadMostlyLock(gate, 2, 1, 0, clock, hooked);
        for (Callable<Boolean> write : waitingWrites) {
            staying.add(lock.lockShared());
            assertTrue(write.call());
            assertState("0 in slots, exclusive");
            lock.unlockExclusive();
        }
    }

    @Test
    void everyFewWritesOfAThreadEmptyTheListAndNoneRevokesTheBias() throws Exception {
        List<Callable<Boolean>> writes = new ArrayList<>(waitingWrites);
        writes.add(lock::tryLockExclusive);
        for (Callable<Boolean> write : writes) {
            assertEquals(WRITES_PER_CLEARING, writesUntilTheListIsEmpty(write));
        }
        assertEquals(0, lock.statistics().revocations());
        lock = new ReadMostlyLock();
        assertEquals(256, writesUntilTheListIsEmpty(plainWrite));
    }

    /** Only the field shows the list. */
    private int writesUntilTheListIsEmpty(Callable<Boolean> write) throws Exception {
        Field listed = ReadMostlyLock.class.getDeclaredField("listed");
        listed.setAccessible(true);
        lock.unlockShared(lock.lockShared());
        int writes = 0;
        for (; listed.getLong(lock) != 0 && writes < 1000; writes++) {
            assertTrue(write.call());
            lock.unlockExclusive();
        }
        return writes;
    }

    private void assertState(String expected) {
        assertEquals(expected, lock.toString().replaceAll("(gate )?\\w+@\\p{XDigit}+\\[|]", ""));
    }
}
