package io.latchwork.waituntilfree;

import static io.latchwork.lwlock.Sleepers.ASLEEP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.lwlock.ParkedLocks;
import io.latchwork.lwlock.Sleepers;
import io.latchwork.testing.Counters;
import io.latchwork.testing.Crowd;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many waiters for one job, and many jobs and failures during one call. */
class WaitUntilFreeSizesTest {
    private final Sleepers sleepers = new Sleepers();
    private final Crowd crowd = new Crowd(sleepers);
    private final WaitUntilFree work = new WaitUntilFree(ParkedLocks.of(Policy.BARGING, crowd), crowd, false);
    private final AtomicInteger runs = new AtomicInteger();
    private final Exception fault = new Exception("the job failed");

    @AfterEach
    void endTheSleepers() {
        sleepers.close();
    }

    @Test
    void oneJobServesEveryWaiter() throws Exception {
        for (int size : new int[] {300, Crowd.LARGE, 1}) {
            runs.set(0);
            startAJob(runs::incrementAndGet);
            crowd.gather(size, number -> work.ensure(() -> runs.get() > 0, runs::incrementAndGet), this::endTheJob);
            assertEquals(List.of(size, 1), List.of(crowd.takeWakeUps(), runs.get()));
        }
        assertEquals(300 + Crowd.LARGE + 1, work.statistics().waits());
    }

    @Test
    void everyWaiterThatIsNotServedRunsItsOwnJob() throws Exception {
        startAJob(() -> {});
        crowd.late(number -> number % 3 == 0);
        crowd.gather(
                3000,
                number -> assertEquals(
                        number % 3 != 0, work.tryEnsure(() -> false, runs::incrementAndGet, Crowd.TIMEOUT)),
                this::endTheJob);
        assertEquals(2000, runs.get());
    }

    @Test
    void everyWaiterHearsOfAFailure() throws Exception {
        startAJob(this::fail);
        crowd.gather(600, number -> assertFails(runs::incrementAndGet), this::endTheJob);
        assertEquals(0, runs.get());
    }

    @Test
    void aFailureIsHeardAfterManyLaterJobs() throws Exception {
        startAJob(this::fail);
        crowd.gather(1, number -> assertFails(this::mustNotRun), () -> {
            endTheJob();
            for (int job = 1; job < 1 << 16; job++) {
                work.ensure(() -> false, () -> {});
            }
        });
    }

    @Test
    void aWaiterHearsOfARoundNumberOfFailures() throws Exception {
        startAJob(this::fail);
        crowd.gather(1, number -> assertFails(this::mustNotRun), () -> {
            endTheJob();
            for (int failure = 1; failure < 1 << 8; failure++) {
                assertFails(this::fail);
            }
        });
    }

    @Test
    void aCallerWaitsForAsLongAsOthersGetAheadOfIt() throws Exception {
        startAJob(() -> {});
        assertEquals(ASLEEP, sleepers.start("patient", () -> work.tryEnsure(() -> false, () -> {}, Crowd.TIMEOUT)));
        for (int loss = 0; loss < 260; loss++) {
            endTheJob();
            startAJob(() -> {});
            assertEquals(ASLEEP, sleepers.resume("patient"));
        }
        endTheJob();
        assertEquals(true, sleepers.resume("patient"));
    }

    @ParameterizedTest
    @ValueSource(ints = {31, 32})
    void jobsAreCountedPastAnInt(int bits) throws Exception {
        Counters.set(work, "jobs", (1L << bits) - 1);
        work.ensure(() -> false, () -> {});
        assertEquals(1L << bits, work.statistics().jobs());
    }

    private void startAJob(WaitUntilFree.Job ending) throws InterruptedException {
        WaitUntilFree.Job job = () -> {
            sleepers.park(this);
            ending.run();
        };
        assertEquals(ASLEEP, sleepers.start("leader", () -> work.tryEnsure(() -> false, job)));
    }

    private void endTheJob() throws InterruptedException {
        assertNotEquals(ASLEEP, sleepers.resume("leader"));
    }

    private void fail() throws Exception {
        throw fault;
    }

    private void mustNotRun() {
        throw new AssertionError("a job ran after a failure");
    }

    private void assertFails(WaitUntilFree.Job job) {
        assertSame(
                fault,
                assertThrows(ExecutionException.class, () -> work.ensure(() -> false, job))
                        .getCause());
    }
}
