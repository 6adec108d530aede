package io.latchwork.groupclog;

import io.latchwork.kit.Settings;
import io.latchwork.model.Model;
import org.junit.jupiter.api.Test;

class GroupClogCheck {
    @Test
    void updatesAreLinearizable() {
        Model.linearizable(GroupUpdateOperations.class, GroupUpdateSpec.class, Settings.bound(3, 4), 3)
                .bounded(2);
    }

    @Test
    void statusesAreLinearizable() {
        Model.linearizable(CommitLogOperations.class, CommitLogSpec.class, 3, 2)
                .options(checker -> checker.clockJumps(0).spuriousWakeUps(0))
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void followsItsModel() {
        Model.takingEveryStep(
                2,
                Model.of(Updaters.class)
                        .scripts("try-write | add | add")
                        .with("spins", "0")
                        .with("queueing for the lock", "works", "fails"));
    }

    @Test
    void twoUpdaters() {
        Model.of(Updaters.class)
                .scripts("add | add", "read add | throw", "add add | add throw")
                .with("spins", "0", Model.SHIPPED_SPINS)
                .goals("followed and threw", "total 4")
                .complete();
    }

    @Test
    void threeUpdaters() {
        Model.of(Updaters.class)
                .scripts("add | add | throw", "read | add | add!")
                .with("spins", "0")
                .goals("followed")
                .bounded(Settings.bound(2, 4));
    }

    @Test
    void twoThreadsAndOneBuffer() {
        Model.of(StatusClients.class)
                .scripts(
                        "commit:1 | read:1",
                        "commit:1 | read:5 read:0",
                        "commit:1 | commit:5",
                        "commit:1 | checkpoint",
                        "commit:1 | close",
                        "commit:5 read:0 | truncate:4")
                .goals("saw 1", "missed 1", "refused; closed", "refused; truncated")
                .complete();
    }

    @Test
    void aTreeAcrossPages() {
        Model.of(StatusClients.class)
                .scripts("commit-tree | read-tree")
                .goals("saw it commit")
                .bounded(Settings.bound(2, 4));
    }

    @Test
    void aGroupAcrossPages() {
        Model.of(StatusClients.class)
                .scripts("commit:1 | commit:2 | commit:5")
                .goals("grouped")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void nobodyWaitsForACarrier() {
        Model.of(UpdatersWithoutCarrier.class)
                .scripts("update | virtual-update | update")
                .bounded(Settings.bound(2, 3));
    }
}
