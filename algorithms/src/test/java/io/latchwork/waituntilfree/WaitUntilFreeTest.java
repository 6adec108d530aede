package io.latchwork.waituntilfree;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class WaitUntilFreeTest {
    private final WaitUntilFree work = WaitUntilFree.retrying();
    private final AtomicInteger runs = new AtomicInteger();
    private final Semaphore gate = new Semaphore(0);

    @Test
    void aFailureReachesThoseWhoWaitedAndALaterCallRetries() throws Exception {
        Error fault = new OutOfMemoryError("injected");
        Background<?> leader = Background.run(() -> work.ensure(() -> false, () -> {
                    gate.acquire();
                    throw fault;
                }))
                .asleep();
        Background<?> follower = Background.run(() -> work.ensure(() -> false, runs::incrementAndGet))
                .asleep();
        gate.release();
        assertSame(fault, leader.thrown().getCause());
        assertSame(fault, follower.thrown().getCause());
        assertEquals(0, runs.get());
        work.ensure(() -> false, runs::incrementAndGet);
        assertEquals(1, runs.get());
    }

    @Test
    void failStopNeverRunsAJobAgainButDoneWorkStaysDone() throws ExecutionException {
        WaitUntilFree sync = WaitUntilFree.failStop();
        Exception fault = new Exception("injected");
        assertThrows(
                ExecutionException.class,
                () -> sync.ensure(() -> false, () -> {
                    throw fault;
                }));
        assertSame(
                fault,
                assertThrows(ExecutionException.class, () -> sync.ensure(() -> false, runs::incrementAndGet))
                        .getCause());
        sync.ensure(() -> true, runs::incrementAndGet);
        assertEquals(0, runs.get());
    }

    @Test
    void aTestThatThrowsUnderTheLockFailsOnlyItsCaller() throws ExecutionException {
        AtomicInteger looksLeft = new AtomicInteger(2);
        assertThrows(ArithmeticException.class, () -> work.ensure(() -> 1 / looksLeft.decrementAndGet() < 0, () -> {}));
        assertTrue(work.tryEnsure(() -> false, runs::incrementAndGet));
        assertEquals(1, runs.get());
    }

    @Test
    void callingBackInFromTheJobIsRefused() {
        ExecutionException thrown = assertThrows(
                ExecutionException.class, () -> work.ensure(() -> false, () -> work.ensure(() -> false, () -> {})));
        assertTrue(assertInstanceOf(IllegalStateException.class, thrown.getCause())
                .getMessage()
                .contains("its own job"));
    }

    @Test
    void aJobThatIsInterruptedLeavesTheFlagSet() {
        assertThrows(
                ExecutionException.class,
                () -> work.ensure(() -> false, () -> {
                    throw new InterruptedException();
                }));
        assertTrue(Thread.interrupted());
    }

    @Test
    void anyTimeoutWorks() throws Exception {
        Background<?> leader =
                Background.run(() -> work.ensure(() -> false, gate::acquire)).asleep();
        for (Duration timeout :
                new Duration[] {Duration.ofSeconds(Long.MIN_VALUE), Duration.ZERO, Duration.ofMillis(5)}) {
            assertFalse(work.tryEnsure(() -> false, runs::incrementAndGet, timeout));
        }
        Background<Boolean> patient = Background.call(
                        () -> work.tryEnsure(() -> false, runs::incrementAndGet, Duration.ofSeconds(Long.MAX_VALUE)))
                .asleep();
        gate.release();
        leader.result();
        assertTrue(patient.result());
        assertEquals(1, runs.get());
    }
}
