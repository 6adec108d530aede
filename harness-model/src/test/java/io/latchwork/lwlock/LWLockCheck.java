package io.latchwork.lwlock;

import io.latchwork.kit.Settings;
import io.latchwork.lwlock.WaitQueueSpec.Mode;
import io.latchwork.model.Model;
import io.latchwork.model.TimedCall;
import io.latchwork.specs.Form;
import org.junit.jupiter.api.Test;

class LWLockCheck {
    /** A writer lets go, and takes the lock again. */
    public static final class Timed extends TimedCall {
        private final Mode mode;
        private final LWLock lock;

        public Timed(String... arguments) {
            mode = Mode.valueOf(arguments[0]);
            lock = LWLockOperations.lock(LWLock.Policy.BARGING, Integer.parseInt(arguments[1]), this);
        }

        @Override
        protected boolean attempt() throws Exception {
            if (!LWLockOperations.acquire(lock, mode, Form.TIMED, TIMEOUT)) {
                return mode == Mode.UNTIL_FREE;
            }
            if (mode == Mode.SHARED) {
                lock.unlockShared();
            } else {
                lock.unlockExclusive();
            }
            return true;
        }

        @Override
        protected void obstruct(Stretch first, Stretch second) throws Exception {
            lock.lockExclusive();
            first.pass();
            lock.unlockExclusive();
            lock.lockExclusive();
            second.pass();
        }
    }

    private static Model clients(String... scripts) {
        return Model.of(LockClients.class)
                .scripts(scripts)
                .with("policy", "BARGING", "FAIR_TO_WRITERS")
                .with("spins", "0", Model.SHIPPED_SPINS);
    }

    @Test
    void sectionsAreLinearizable() {
        Model.linearizable(LWLockOperations.class, GuardedCounterSpec.class, Settings.bound(2, 3), 2)
                .with("policy", "BARGING", "FAIR_TO_WRITERS")
                .options(checker -> checker.clockJumps(0))
                .complete();
    }

    @Test
    void triesAreLinearizable() {
        Model.linearizable(TryOperations.class, LWLockSpec.class, Settings.bound(3, 4), 3)
                .complete();
    }

    @Test
    void timedCallsEndOnTime() {
        TimedCall.model(Timed.class)
                .with("mode", "SHARED", "EXCLUSIVE", "UNTIL_FREE")
                .with("spins", "0", Model.SHIPPED_SPINS)
                .complete();
    }

    @Test
    void followsItsModel() {
        Model.takingEveryStep(
                2,
                Model.of(LockClients.class)
                        .scripts("downgrade | timed-write", "write write | read | write")
                        .with("policy", "BARGING")
                        .with("spins", "0"));
    }

    @Test
    void twoThreads() {
        clients(Model.pairsOf("write", "read", "or-wait", "downgrade", "try-write", "try-read"))
                .goals("read a write", "read nothing", "saw it free", "refused")
                .complete();
    }

    @Test
    void twoThreadsThatGiveUp() {
        clients(
                        "write! | read",
                        "timed-write | timed-read",
                        "timed-write! | read",
                        "timed-read! | write",
                        "timed-or-wait! | write",
                        "interruptible-write! | downgrade",
                        "interruptible-read! | write",
                        "interruptible-or-wait! | read")
                .goals("timed out", "interrupted")
                .complete();
    }

    /** A woken waiter that loses the lock again queues with the same node. */
    @Test
    void twoThreadsOfTwoOperations() {
        clients("write write | read write").goals("read a write").complete();
    }

    @Test
    void threeThreads() {
        clients("write | write | read")
                .options(checker -> checker.alike("t1", "t2"))
                .complete();
    }

    @Test
    void threeThreadsWithADowngrade() {
        clients("downgrade | read | or-wait").bounded(2);
    }

    /** With two waiters, the one that gives up may be behind the head, or hold a wake-up that the other needs. */
    @Test
    void threeThreadsOfWhichOneGivesUp() {
        clients("read | timed-write | read", "write | write | timed-write")
                .goals("timed out")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void fourThreads() {
        clients("write | try-write | read | read").bounded(Settings.bound(2, 3));
    }

    /** Under FAIR_TO_WRITERS a reader must wait for a writer that has queued, with a carrier or without. */
    @Test
    void nobodyWaitsForACarrier() {
        Model.of(LockClientsWithoutCarrier.class)
                .scripts("write | virtual-write | write", "write | virtual-read | read", "write | virtual-read | write")
                .with("policy", "BARGING", "FAIR_TO_WRITERS")
                .bounded(Settings.bound(2, 3));
    }

    /** The second release finds a reader at the head of the queue, who must wait for the virtual writer that is awake. */
    @Test
    void aStandInIsWokenAlthoughNobodyIsPicked() {
        Model.of(LockClientsWithoutCarrier.class)
                .scripts("write-twice | virtual-write | virtual-read | write")
                .with("policy", "FAIR_TO_WRITERS")
                .options(checker -> checker.spuriousWakeUps(0))
                .bounded(2);
    }
}
