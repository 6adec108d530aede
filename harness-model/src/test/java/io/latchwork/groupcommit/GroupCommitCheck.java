package io.latchwork.groupcommit;

import io.latchwork.kit.Settings;
import io.latchwork.model.Model;
import io.latchwork.model.TimedCall;
import org.junit.jupiter.api.Test;

class GroupCommitCheck {
    /** Two slow flushes follow each other, and each stops short of the caller's position. */
    public static final class Timed extends TimedCall {
        private final GroupCommit commit = GroupCommitOperations.withoutDelay(this::flush, this);
        private final Thread main = Thread.currentThread();
        private Stretch[] flushes;
        private int flushed;

        @Override
        protected boolean attempt() throws Exception {
            commit.awaitDurable(3, TIMEOUT);
            return true;
        }

        @Override
        protected void obstruct(Stretch first, Stretch second) throws Exception {
            flushes = new Stretch[] {first, second};
            commit.awaitDurable(1);
            commit.awaitDurable(2);
        }

        private long flush(long upTo) {
            if (Thread.currentThread() != main) {
                return upTo;
            }
            try {
                flushes[flushed].pass();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            return ++flushed;
        }
    }

    private static Model committers(String... scripts) {
        return Model.of(Committers.class).scripts(scripts).with("device", "works", "stops-short", "fails");
    }

    @Test
    void commitsAreLinearizable() {
        Model.linearizable(GroupCommitOperations.class, GroupCommitSpec.class, Settings.bound(3, 4), 2)
                .options(checker -> checker.clockJumps(0))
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
                Model.of(Committers.class)
                        .scripts("commit:1 | timed:2")
                        .with("device", "works", "fails")
                        .with("delay", "none", "throws"),
                Model.of(Committers.class)
                        .scripts("commit:1 commit:3 | commit:2 commit:3")
                        .with("device", "works")
                        .with("delay", "adaptive"),
                Model.of(CommittersWithoutCarrier.class)
                        .scripts("commit:1 | virtual-commit:2")
                        .with("delay", "fixed"));
    }

    @Test
    void twoThreads() {
        committers("commit:1 | commit:1", "commit:1 | commit:2", "commit:1 | try:2")
                .with("delay", "none", "fixed", "adaptive")
                .goals("was served", "one flush served two", "failed; failed", "gave up")
                .complete();
    }

    /** Nothing but the position itself orders a flush before someone who only looks at it. */
    @Test
    void aPollerSeesTheFlush() {
        committers("commit:1 | poll:1")
                .with("delay", "none")
                .goals("not yet", "was served")
                .complete();
    }

    @Test
    void twoThreadsThatGiveUp() {
        committers("commit:1! | commit:2", "timed:1 | timed:2", "timed:2! | commit:1", "interruptible:2! | commit:1")
                .with("delay", "none")
                .goals("gave up", "interrupted")
                .complete();
    }

    /** The adaptive delay waits only for a cohort that it has seen before. */
    @Test
    void twoThreadsOfTwoOperations() {
        Model.of(Committers.class)
                .scripts("commit:1 commit:3 | commit:2 commit:4")
                .with("device", "works")
                .with("delay", "none", "adaptive")
                .goals("one flush served two")
                .complete();
    }

    @Test
    void threeThreads() {
        Model three = committers("commit:1 | commit:2 | commit:3")
                .with("delay", "none", "adaptive")
                .goals("was served; was served");
        if (Settings.deep()) {
            three.complete();
        } else {
            three.bounded(2);
        }
    }

    @Test
    void threeThreadsOfWhichOneGivesUp() {
        committers("commit:1 | timed:2 | commit:2")
                .with("delay", "none")
                .goals("gave up")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void fourThreads() {
        Model.of(Committers.class)
                .scripts("commit:1 | commit:1 | commit:2 | commit:2")
                .with("device", "works")
                .with("delay", "none")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void aTryThatLosesTheLeadDoesNotFollow() {
        Model.of(DeposedTry.class).goals("flushed", "gave up").complete();
    }

    @Test
    void nobodyWaitsForACarrier() {
        Model.of(CommittersWithoutCarrier.class)
                .scripts("commit:1 | virtual-commit:2 | commit:3")
                .with("delay", "none", "fixed")
                .bounded(Settings.bound(2, 3));
    }
}
