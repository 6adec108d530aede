package io.latchwork.waituntilfree;

import io.latchwork.kit.Settings;
import io.latchwork.lwlock.LWLockOperations;
import io.latchwork.model.Model;
import io.latchwork.model.TimedCall;
import org.junit.jupiter.api.Test;

class WaitUntilFreeCheck {
    /** Two jobs run one after the other, and neither does the work. */
    public static final class Timed extends TimedCall {
        private final WaitUntilFree work = new WaitUntilFree(LWLockOperations.lock(this), this, true);

        @Override
        protected boolean attempt() throws Exception {
            return work.tryEnsure(() -> false, () -> {}, TIMEOUT);
        }

        @Override
        protected void obstruct(Stretch first, Stretch second) throws Exception {
            work.ensure(() -> false, first::pass);
            work.ensure(() -> false, second::pass);
        }
    }

    private static Model flushers(String... scripts) {
        return Model.of(Flushers.class)
                .scripts(scripts)
                .with("first job", "works", "fails-once", "fails-for-good")
                .with("spins", "0", Model.SHIPPED_SPINS);
    }

    private static Model flushersThatSucceed(String... scripts) {
        return Model.of(Flushers.class)
                .scripts(scripts)
                .with("first job", "works")
                .with("spins", "0", Model.SHIPPED_SPINS);
    }

    @Test
    void callsAreLinearizable() {
        Model.linearizable(WaitUntilFreeOperations.class, WaitUntilFreeSpec.class, Settings.bound(2, 3), 2)
                .complete();
    }

    @Test
    void timedCallsEndOnTime() {
        TimedCall.model(Timed.class).complete();
    }

    @Test
    void followsItsModel() {
        Model.takingEveryStep(
                2,
                Model.of(Flushers.class)
                        .scripts("timed:1 | ensure:2", "interruptible:1! | try:1")
                        .with("first job", "fails-once", "fails-for-good")
                        .with("spins", "0"));
    }

    @Test
    void twoThreads() {
        flushers(Model.pairsOf("ensure:1", "ensure:2", "try:1"))
                .goals("was served", "heard of the failure", "gave up", "led; led")
                .complete();
    }

    @Test
    void twoThreadsThatGiveUp() {
        flushers("ensure:1! | ensure:2", "timed:1! | ensure:2", "timed:1 | timed:2", "interruptible:2! | ensure:1")
                .goals("gave up", "interrupted")
                .complete();
    }

    @Test
    void twoThreadsOfTwoOperations() {
        flushersThatSucceed(
                        Settings.deep()
                                ? "ensure:1 ensure:3 | ensure:2 ensure:3"
                                : "ensure:1 ensure:2 | ensure:1 ensure:2")
                .goals("was served; was served")
                .complete();
    }

    @Test
    void threeThreads() {
        Model three = flushersThatSucceed("ensure:1 | ensure:2 | ensure:2").goals("was served; was served");
        if (Settings.deep()) {
            three.complete();
        } else {
            three.bounded(2);
        }
    }

    @Test
    void threeThreadsAndAFailure() {
        Model.of(Flushers.class)
                .scripts("ensure:1 | ensure:2 | ensure:2")
                .with("first job", "fails-once", "fails-for-good")
                .with("spins", "0", Model.SHIPPED_SPINS)
                .goals("heard of the failure; heard of the failure")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void fourThreads() {
        flushersThatSucceed("ensure:1 | ensure:1 | ensure:1 | ensure:1").bounded(Settings.bound(2, 3));
    }
}
