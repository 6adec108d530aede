package io.latchwork.transactions;

import static io.latchwork.model.DiskClients.crashing;

import io.latchwork.kit.Settings;
import io.latchwork.model.Model;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Calls that overlap although neither seems to need the other: two questions, or two commits of one client. */
class OverlapsCheck {
    @Test
    void questionsToOneObjectRaceWithEachOther() {
        Model.of(Scanners.class)
                .scripts("1 1 | 2 2", "1 3 | 4 1")
                .with("question", "includes", "pinned", "borrowed", "isRunning", "status")
                .options(checker -> checker.clockJumps(0).spuriousWakeUps(0).weakFailures(0))
                .bounded(Settings.bound(1, 3));
    }

    @Test
    void aClientsNextCommitRacesWithTheEndOfItsLast() {
        crashing(Repeaters.class, "open start > settle | next > checkpoint")
                .goals("too early", "followed; included both")
                .bounded(Settings.bound(1, 2));
    }

    @Test
    @Tag("deep")
    void aClientsNextCommitRacesWithTheLogsThreads() {
        crashing(Repeaters.class, "open future await next checkpoint")
                .options(checker ->
                        checker.crashes().lateTimeouts().spuriousWakeUps(0).weakFailures(0))
                .goals("too early", "overlapped; included both", "followed; included both")
                .bounded(1);
    }
}
