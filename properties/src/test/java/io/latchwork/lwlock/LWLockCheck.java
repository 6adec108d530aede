package io.latchwork.lwlock;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.lwlock.LockHistory.Goal;
import io.latchwork.lwlock.WaitQueueSpec.Mode;
import io.latchwork.lwlock.WaitQueueSpec.Waiter;
import io.latchwork.properties.Goals;
import io.latchwork.properties.Sampled;
import io.latchwork.properties.Step;
import io.latchwork.specs.Form;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;

class LWLockCheck {
    @Provide
    Arbitrary<List<Step>> histories() {
        return Step.histories();
    }

    @Property
    @Sampled(tries = 2000, of = "histories of up to 60 calls, releases, timeouts and interrupts, both policies")
    void followsItsSpecification(@ForAll Policy policy, @ForAll("histories") List<Step> steps) {
        follow(policy, false, steps);
    }

    @Property
    @Sampled(
            tries = 2000,
            of = "histories of up to 60 steps, in which half of the callers are taken for virtual threads")
    void virtualThreadsKeepTheirTurn(@ForAll Policy policy, @ForAll("histories") List<Step> steps) {
        follow(policy, true, steps);
    }

    private static void follow(Policy policy, boolean someAreVirtual, List<Step> steps) {
        try (LockHistory history = new LockHistory(policy, someAreVirtual)) {
            steps.forEach(history::apply);
            history.drain();
            Goals.tally(Goal.class, history.goals);
        }
    }

    @Property
    @Sampled(tries = 500, of = "queues of up to 12 waiters, both policies")
    void releasesUntilExclusive(@ForAll Policy policy, @ForAll @Size(max = 12) List<Mode> arrivals) {
        try (LockHistory history = new LockHistory(policy, false)) {
            history.call(Mode.EXCLUSIVE, Form.PLAIN, false);
            List<Waiter> queue = arrivals.stream()
                    .map(mode -> history.call(mode, Form.PLAIN, false))
                    .toList();
            assertEquals(WaitQueueSpec.releaseUntilExclusive(queue), history.release(0));
            history.drain();
        }
    }

    @Property
    @Sampled(tries = 10, of = "walks around the limit of shared holds")
    void refusesAHoldPastTheLimit(@ForAll @Size(min = 40, max = 40) List<Boolean> takes) {
        LWLock lock = new LWLock();
        long holds = 0;
        for (; holds < LWLock.MAX_COUNT; holds++) {
            lock.lockShared();
        }
        for (boolean take : takes) {
            if (!take) {
                lock.unlockShared();
                holds--;
            } else if (holds < LWLock.MAX_COUNT) {
                assertTrue(lock.tryLockShared());
                holds++;
            } else {
                assertThrows(IllegalStateException.class, lock::tryLockShared);
            }
            assertTrue(lock.toString().endsWith("[" + holds + " shared]"), lock.toString());
        }
    }
}
