package io.latchwork.groupcommit;

import static io.latchwork.model.DiskClients.crashing;

import io.latchwork.model.Model;
import org.junit.jupiter.api.Test;

class BystandersCheck {
    @Test
    void aCallBesideAnotherSeesOneState() {
        Model.of(Bystanders.class)
                .scripts(
                        "commit | count",
                        "append | wait",
                        "append | sync",
                        "append | close",
                        "sync | close",
                        "failing-sync | append",
                        "preallocate | preallocate")
                .options(checker -> checker.clockJumps(0).spuriousWakeUps(0).weakFailures(0))
                .goals("too early", "refused", "failed; failed")
                .bounded(1);
    }

    @Test
    void theTextIsWholeWhileALeaderComesAndGoes() {
        Model.of(Bystanders.class)
                .scripts("failing-commit | describe")
                .goals("failed; describe")
                .complete();
    }

    @Test
    void aLookBesideAWriteNoticesLossesAndNothingElse() {
        crashing(Inspections.class, "open > sync | write > sync", "open > look | damage write > look insist")
                .goals("noticed")
                .bounded(1);
    }

    @Test
    void anAppendThatMeetsAFailedSyncGetsItsCause() {
        Model.of(Bystanders.class)
                .scripts("failing-sync | append")
                .options(checker -> checker.clockJumps(0).spuriousWakeUps(0).weakFailures(0))
                .goals("failed; failed", "failed; append")
                .bounded(2);
    }
}
