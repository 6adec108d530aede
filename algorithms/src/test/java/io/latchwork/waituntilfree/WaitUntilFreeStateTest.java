package io.latchwork.waituntilfree;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.ParkedLocks;
import io.latchwork.testing.Background;
import io.latchwork.testing.Background.Action;
import io.latchwork.testing.Episodes;
import io.latchwork.testing.Misuses;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** What must leave an instance as it was. */
class WaitUntilFreeStateTest {
    @SuppressWarnings("UnnecessaryLambda") // the sweeps pick an argument by its type
    private static final BooleanSupplier NEVER = () -> false;

    private static final WaitUntilFree.Job NOTHING = () -> {};
    private static final WaitUntilFree.Job FAILING = () -> {
        throw new IOException("the job failed");
    };

    private final Semaphore gate = new Semaphore(0);

    @Test
    void misuseChangesNothing() throws Exception {
        for (WaitUntilFree work : List.of(WaitUntilFree.retrying(), WaitUntilFree.failStop())) {
            Misuses misuses = new Misuses(work).given(NEVER, NOTHING);
            misuses.sweepArguments(work);
            work.ensure(NEVER, () -> misuses.sweepCalls(work));

            Action jobEnds = lead(work, NOTHING);
            Background<?> waiter = Background.waiting(() -> work.ensure(NEVER, NOTHING));
            misuses.sweepArguments(work);
            jobEnds.run();
            waiter.result();

            assertThrows(ExecutionException.class, () -> work.ensure(NEVER, FAILING));
            misuses.sweepArguments(work);
        }
    }

    @Test
    void repeatedWaitsAndFailuresLeaveNothingBehind() throws Exception {
        WaitUntilFree work = WaitUntilFree.retrying();
        Episodes episodes = new Episodes(work);
        episodes.repeatWaits(
                "waiters", () -> lead(work, NOTHING), (waiter, timeout) -> work.tryEnsure(NEVER, NOTHING, timeout));
        episodes.repeatPlainWaits(
                "waiters for a job that fails",
                () -> {
                    Action jobEnds = lead(work, FAILING);
                    return () -> assertThrows(ExecutionException.class, jobEnds::run);
                },
                waiter -> assertThrows(ExecutionException.class, () -> work.ensure(NEVER, NOTHING)));
        episodes.repeat("a failure and a retry", () -> {
            assertThrows(ExecutionException.class, () -> work.ensure(NEVER, FAILING));
            work.ensure(NEVER, NOTHING);
        });
    }

    @Test
    void aSlowWaiterHearsOfAFailureAfterARetryAndACollection() throws Exception {
        Semaphore mayWake = new Semaphore(0);
        Parker slow = new SlowParker(mayWake);
        WaitUntilFree work = new WaitUntilFree(ParkedLocks.of(LWLock.Policy.BARGING, slow), slow, false);
        Action jobEnds = lead(work, FAILING);
        Background<?> waiter = Background.waiting(() -> work.ensure(NEVER, NOTHING));
        assertThrows(ExecutionException.class, jobEnds::run);
        work.ensure(NEVER, NOTHING);
        System.gc();
        mayWake.release();
        assertInstanceOf(IOException.class, waiter.thrown().getCause());
    }

    /** Starts a job, and returns what lets it go on to its end. */
    private Action lead(WaitUntilFree work, WaitUntilFree.Job rest) {
        Background<?> leader = Background.waiting(() -> work.ensure(NEVER, () -> {
            gate.acquire();
            rest.run();
        }));
        return () -> {
            gate.release();
            leader.result();
        };
    }
}
