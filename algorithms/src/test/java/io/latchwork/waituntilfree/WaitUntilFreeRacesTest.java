package io.latchwork.waituntilfree;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock;
import io.latchwork.testing.Background;
import io.latchwork.waituntilfree.WaitUntilFree.Job;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** What happens while a caller waits, or is inside its test. A test that starts other calls stands for a slow one. */
class WaitUntilFreeRacesTest {
    private interface Form {
        void ensure(BooleanSupplier done, Job job) throws Exception;
    }

    private final WaitUntilFree work = WaitUntilFree.retrying();
    private final AtomicInteger runs = new AtomicInteger();
    private final AtomicInteger looks = new AtomicInteger();
    private final Semaphore gate = new Semaphore(0);
    private final Form timed = (done, job) -> assertTrue(work.tryEnsure(done, job, Duration.ofHours(1)));

    private void failAJob(String message) {
        assertThrows(
                ExecutionException.class,
                () -> work.ensure(() -> false, () -> {
                    throw new Exception(message);
                }));
    }

    @Test
    void aWaiterWhoseWorkWasNotDoneDoesItItself() throws Exception {
        for (Form form : List.of(work::ensure, work::ensureInterruptibly, timed)) {
            Background<?> leader = Background.run(() -> form.ensure(() -> false, gate::acquire))
                    .asleep();
            Background<?> follower = Background.run(() -> form.ensure(() -> false, runs::incrementAndGet))
                    .asleep();
            assertFalse(work.tryEnsure(() -> false, runs::incrementAndGet));
            gate.release();
            leader.result();
            follower.result();
            assertEquals(1, runs.getAndSet(0));
        }
    }

    @Test
    void aTimedCallWaitsWhereverTheClockStarts() throws Exception {
        Parker longAgo = (Parker) Proxy.newProxyInstance(
                Parker.class.getClassLoader(),
                new Class<?>[] {Parker.class},
                (clock, nanoTime, none) -> Long.MIN_VALUE / 4);
        WaitUntilFree early = new WaitUntilFree(new LWLock(), longAgo, false);
        Background.run(() -> early.ensure(() -> false, gate::acquire)).asleep();
        Background<Boolean> patient = Background.call(() -> early.tryEnsure(() -> false, () -> {}, Duration.ofHours(1)))
                .asleep();
        gate.release();
        assertTrue(patient.result());
    }

    @Test
    void anInterruptedCallerIsRefusedEvenIfItsWorkIsDone() {
        for (Form form : List.of(work::ensureInterruptibly, timed)) {
            Thread.currentThread().interrupt();
            assertThrows(InterruptedException.class, () -> form.ensure(() -> true, () -> {}));
            assertFalse(Thread.interrupted());
        }
    }

    @Test
    void workThatWasDoneBeforeAnotherJobFailedCountsAsDone() throws Exception {
        failAJob("before the call");
        work.ensure(
                () -> {
                    boolean wasDone = looks.getAndIncrement() > 0;
                    if (!wasDone) {
                        failAJob("after the work was done");
                    }
                    return wasDone;
                },
                runs::incrementAndGet);
        assertEquals(0, runs.get());
    }

    @Test
    void aWaiterHearsOfTheFailureThatItWaitedForAndNotOfALaterOne() throws Exception {
        Background<?> leader = Background.run(() -> work.ensure(() -> false, () -> {
                    gate.acquire();
                    throw new Exception("first");
                }))
                .asleep();
        BooleanSupplier slow = () -> {
            if (looks.incrementAndGet() == 2) {
                failAJob("later");
            }
            return false;
        };
        Background<?> follower =
                Background.run(() -> work.ensure(slow, () -> {})).asleep();
        gate.release();
        assertEquals("first", leader.thrown().getCause().getMessage());
        assertEquals("first", follower.thrown().getCause().getMessage());
    }
}
