package io.latchwork.lazyvxid;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.kit.Settings;
import io.latchwork.lockmanager.ManagerClients;
import io.latchwork.lockmanager.Neighbours;
import io.latchwork.model.Model;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LazyVxidLocksCheck {
    @Test
    void waitsAreLinearizable() {
        Model.linearizable(LazyVxidOperations.class, LatchSpec.Blocking.class, Settings.bound(3, 4), 2)
                .options(checker -> checker.clockJumps(0).spuriousWakeUps(0))
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void followsItsModel() {
        Model.takingEveryStep(2, Model.of(VxidClients.class).scripts("end begin end | timed await"));
    }

    @Test
    void twoThreads() {
        Model.of(VxidClients.class)
                .scripts(
                        "end | await",
                        "end | await!",
                        "end | timed await",
                        "end begin | ask timed",
                        "end begin end | await await-current",
                        "end reconnect begin end | await-current await")
                .goals("0/1 runs", "0/1 ended", "0/2 ended", "interrupted")
                .complete();
    }

    @Test
    void threeThreads() {
        Model.of(VxidClients.class)
                .scripts("end | await | await", "end | await | timed", "end begin end | await | await-current")
                .complete();
    }

    @Test
    void fourThreads() {
        Model.of(VxidClients.class).scripts("end | await | await | timed").bounded(Settings.bound(2, 3));
    }

    @Test
    void aMoveBesideAnotherEntry() {
        Model.of(ManagerClients.class)
                .scripts("upkeep:a end | await:1")
                .with("partitions", "1")
                .bounded(Settings.bound(2, 4));
    }

    /** What two cores cannot show by timing: nothing that one backend writes is used by the other. */
    @Test
    void transactionsShareNothing() {
        assertEquals(
                Set.of(),
                Model.of(Neighbours.class)
                        .with("work", "transactions")
                        .complete()
                        .get(0)
                        .contended());
    }
}
