package io.latchwork.fastpath;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.latchwork.checker.Result;
import io.latchwork.kit.Settings;
import io.latchwork.lockmanager.Neighbours;
import io.latchwork.model.Model;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FastPathLocksCheck {
    @Test
    void triesAreLinearizable() {
        Model.linearizable(FastPathOperations.class, TryLockSpec.class, 3, 2)
                .options(checker -> checker.clockJumps(0).spuriousWakeUps(0))
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void followsItsModel() {
        Model.takingEveryStep(
                2,
                Model.of(SlotClients.class)
                        .scripts(
                                "weak! | strong",
                                "weak weak | try-strong",
                                "weak-beside:2 | strong:1",
                                "weak:1 | strong:1",
                                "weak | strong:1"));
    }

    @Test
    void twoThreads() {
        Model.of(SlotClients.class)
                .scripts(Model.pairsOf("weak", "two-weak", "strong", "try-strong", "upgrade", "strong:1"))
                .goals("read 0 through a slot", "read 1 through a slot", "read 1 through the table", "refused")
                .complete();
    }

    @Test
    void twoThreadsThatReuseSlots() {
        Model.of(SlotClients.class)
                .scripts(
                        "weak weak:1 | strong",
                        "weak:1 weak | strong",
                        "weak weak:2 | strong",
                        "weak weak | try-strong strong",
                        "weak weak:1 weak | list",
                        "weak weak:2 | list")
                .goals("listed key 0", "listed key 1", "listed key 2")
                .complete();
    }

    @Test
    void twoThreadsThatComeAndGo() {
        Model.of(SlotClients.class)
                .scripts(
                        "strong | connect weak",
                        "strong | weak disconnect connect weak",
                        "connect strong | connect weak",
                        "connect weak | connect weak strong",
                        "connect weak | strong!")
                .goals("read 0 through a slot", "interrupted")
                .complete();
    }

    /** A listing and a move take no lock of their own, so nothing keeps them apart from other calls. */
    @Test
    void listingsAndMoves() {
        Model.of(SlotClients.class)
                .scripts(
                        "move | move",
                        "try-strong | move",
                        "two-weak | move",
                        "connect weak disconnect | list",
                        "connect weak | move")
                .goals("moved", "listed key 0", "read 0 through the table")
                .complete();
    }

    /** The first scan may take a registration away just as it is used, and the second relies on what is left. */
    @Test
    void twoThreadsThatRegisterAgain() {
        Model.of(SlotClients.class)
                .scripts("weak | strong strong", "weak weak:2 | try-strong strong:2")
                .goals("read 1 through a slot", "read 2 through a slot")
                .complete();
    }

    @Test
    void registrationsAreAtomic() {
        Model.of(Registrations.class)
                .scripts("0 | 1", "0 | deregister", "0 1 | deregister")
                .complete();
    }

    @Test
    void twoScansOfTwoGroups() {
        Model.of(TwoGroups.class)
                .with("holder in group", "0", "1")
                .goals("refused; granted")
                .complete();
    }

    @Test
    void threeThreads() {
        Model.of(SlotClients.class)
                .scripts("weak | strong | try-strong", "weak | weak | strong")
                .complete();
    }

    @Test
    void fourThreads() {
        Model.of(SlotClients.class)
                .scripts(Settings.deep() ? "weak | weak | strong | try-strong" : "weak | weak | weak | try-strong")
                .bounded(2);
    }

    /** What two cores cannot show by timing: nothing that one backend writes is used by the other. */
    @Test
    void weakLocksShareNothing() {
        List<Result> results = Model.of(Neighbours.class)
                .with("work", "weak locks", "table locks")
                .complete();
        assertEquals(Set.of(), results.get(0).contended());
        assertFalse(results.get(1).contended().isEmpty(), "the measure does not see the table being shared");
    }
}
