package io.latchwork.lwlock;

import io.latchwork.kit.Settings;
import io.latchwork.model.Model;
import org.junit.jupiter.api.Test;

class LWLockCheck {
    private static Model clients(String... scripts) {
        return Model.of(LockClients.class)
                .scripts(scripts)
                .with("policy", "BARGING", "FAIR_TO_WRITERS")
                .with("spins", "0", Model.SHIPPED_SPINS);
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
}
