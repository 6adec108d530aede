package io.latchwork.lwlock;

import static io.latchwork.lwlock.Sleepers.ASLEEP;
import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.testing.Background.Action;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Every call that can wait, also through the JDK's interface, meets each thing that can end its wait. */
class LWLockFormsTest {
    private static final Duration HOUR = Duration.ofHours(1);

    /** @param hold what the lock says once the call has taken it */
    private record Form(String hold, boolean interruptible, Callable<Boolean> call) {}

    private final Sleepers sleepers = new Sleepers();
    private final LWLock lock = sleepers.lock(Policy.FAIR_TO_WRITERS);
    private final Lock read = lock.asReadWriteLock().readLock();
    private final Lock write = lock.asReadWriteLock().writeLock();

    private final List<Form> timed = List.of(
            new Form("1 shared", true, () -> lock.tryLockShared(HOUR)),
            new Form("1 shared", true, () -> read.tryLock(1, TimeUnit.HOURS)),
            new Form("exclusive", true, () -> lock.tryLockExclusive(HOUR)),
            new Form("exclusive", true, () -> write.tryLock(1, TimeUnit.HOURS)));
    private final List<Form> untimed = List.of(
            new Form("1 shared", false, taking(lock::lockShared)),
            new Form("1 shared", false, taking(read::lock)),
            new Form("1 shared", true, taking(lock::lockSharedInterruptibly)),
            new Form("1 shared", true, taking(read::lockInterruptibly)),
            new Form("exclusive", false, taking(lock::lockExclusive)),
            new Form("exclusive", false, taking(write::lock)),
            new Form("exclusive", true, taking(lock::lockExclusiveInterruptibly)),
            new Form("exclusive", true, taking(write::lockInterruptibly)));
    private final List<Form> untilFree = List.of(
            new Form("exclusive", false, lock::lockExclusiveOrWait),
            new Form("exclusive", true, lock::lockExclusiveOrWaitInterruptibly),
            new Form("exclusive", true, () -> lock.lockExclusiveOrWait(HOUR)));

    @AfterEach
    void endTheSleepers() {
        sleepers.close();
    }

    @Test
    void aFreeLockIsTakenOnce() throws Exception {
        for (List<Form> forms : List.of(timed, untimed, untilFree)) {
            for (Form form : forms) {
                assertTrue(form.call().call());
                release(form);
            }
        }
    }

    @Test
    void aReleaseEndsTheWait() throws Exception {
        for (List<Form> forms : List.of(timed, untimed, untilFree)) {
            for (Form form : forms) {
                lock.lockExclusive();
                assertEquals(ASLEEP, sleepers.start("waiter", form.call()));
                assertEquals(ASLEEP, sleepers.resume("waiter"));
                lock.unlockExclusive();
                assertEquals("waiter", sleepers.takeWoken());
                boolean holds = !untilFree.contains(form);
                assertEquals(holds, sleepers.resume("waiter"));
                if (holds) {
                    release(form);
                }
                assertState("free");
            }
        }
    }

    @Test
    void anInterruptEndsOnlyAnInterruptibleWait() throws Exception {
        for (List<Form> forms : List.of(timed, untimed, untilFree)) {
            for (Form form : forms) {
                lock.lockExclusive();
                assertEquals(ASLEEP, sleepers.start("waiter", form.call()));
                Object outcome = sleepers.interrupt("waiter");
                if (form.interruptible()) {
                    assertInstanceOf(InterruptedException.class, outcome);
                    assertState("exclusive");
                    lock.unlockExclusive();
                } else {
                    assertEquals(ASLEEP, outcome);
                    lock.unlockExclusive();
                    if (sleepers.resume("waiter").equals(true)) {
                        release(form);
                    }
                }
            }
        }
    }

    @Test
    void aTimeoutEndsTheWait() throws Exception {
        lock.lockExclusive();
        for (Form form : timed) {
            assertEquals(ASLEEP, sleepers.start("waiter", form.call()));
            assertEquals(HOUR, sleepers.timeoutOf("waiter"));
            assertEquals(false, sleepers.expire("waiter", () -> {}));
            assertState("exclusive");
        }
        assertEquals(ASLEEP, sleepers.start("waiter", () -> lock.lockExclusiveOrWait(HOUR)));
        assertInstanceOf(TimeoutException.class, sleepers.expire("waiter", () -> {}));
        assertState("exclusive");
    }

    @Test
    void aTimeoutOfZeroTakesAFreeLockAndNeverQueues() throws Exception {
        assertTrue(lock.lockExclusiveOrWait(Duration.ZERO));
        assertFalse(lock.tryLockShared(Duration.ZERO));
        assertFalse(lock.tryLockExclusive(Duration.ZERO));
        assertThrows(TimeoutException.class, () -> lock.lockExclusiveOrWait(Duration.ZERO));
        assertEquals(0, lock.statistics().waits());
    }

    @Test
    void aPolicyCanBeChosenByName() {
        assertEquals(Policy.FAIR_TO_WRITERS, Policy.valueOf("FAIR_TO_WRITERS"));
    }

    @Test
    void aTryThroughTheViewTakesItsOwnMode() {
        assertTrue(write.tryLock());
        assertFalse(read.tryLock());
        write.unlock();
        assertTrue(read.tryLock());
        assertFalse(write.tryLock());
        assertState("1 shared");
    }

    /** A million waiting threads are out of reach, so their count is put in by hand. */
    @Test
    void theLimitOfWaitingWritersRefusesOnlyAFurtherWriter() throws Exception {
        Field state = LWLock.class.getDeclaredField("state");
        state.setAccessible(true);
        lock.lockExclusive();
        state.setLong(lock, state.getLong(lock) + ((LWLock.MAX_COUNT - 1) << 44));
        assertEquals(ASLEEP, sleepers.start("last", taking(lock::lockExclusive)));
        assertRefused(IllegalStateException.class, "1048575 waiting writers", lock::lockExclusive);
        assertEquals(ASLEEP, sleepers.start("reader", taking(lock::lockShared)));
        assertEquals(ASLEEP, sleepers.start("watcher", lock::lockExclusiveOrWait));

        lock.unlockExclusive();
        lock.lockExclusive();
        assertEquals(ASLEEP, sleepers.resume("last"), "one that is counted already may queue again");
    }

    @Test
    void theCountOfWokenThreadsDoesNotOverflow() throws Exception {
        Field state = LWLock.class.getDeclaredField("state");
        state.setAccessible(true);
        LWLock barging = sleepers.lock(Policy.BARGING);
        barging.lockExclusive();
        for (String reader : List.of("first", "second")) {
            assertEquals(ASLEEP, sleepers.start(reader, taking(barging::lockShared)));
        }
        state.setLong(barging, state.getLong(barging) + ((LWLock.MAX_COUNT - 1) << 24));
        barging.downgrade();
        assertEquals("first", sleepers.takeWoken());
        assertTrue(barging.toString().endsWith("[1 shared, waiters queued, 1048575 woken]"), barging::toString);
    }

    private static Callable<Boolean> taking(Action call) {
        return () -> {
            call.run();
            return true;
        };
    }

    private void release(Form form) {
        assertState(form.hold());
        (form.hold().equals("exclusive") ? write : read).unlock();
        assertState("free");
    }

    private void assertState(String expected) {
        assertEquals(expected, lock.toString().replaceAll(".*\\[|]", ""));
    }
}
