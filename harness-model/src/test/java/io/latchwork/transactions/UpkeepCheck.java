package io.latchwork.transactions;

import static io.latchwork.model.DiskClients.crashing;
import static io.latchwork.model.DiskClients.failing;
import static io.latchwork.transactions.SessionsCheck.untimed;

import io.latchwork.kit.Settings;
import org.junit.jupiter.api.Test;

/** Small races and faults around the end of a commit, the horizon and the upkeep of a directory. */
class UpkeepCheck {
    @Test
    void aCommitRacesWithAFollowerOrAStop() {
        untimed(Enders.class, "commit | follow", "commit | fail")
                .goals("too early", "followed", "COMMITTED; UNKNOWN", "ABORTED; UNKNOWN")
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void theHorizonRemembersItsHighestAnswer() {
        untimed(HorizonReaders.class, "abort unpin ask | ask", "unpin | list")
                .goals("horizon 2; horizon 1; refused", "listed 0", "listed 1")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void freezingRacesWithTheEndOfACheckpoint() {
        untimed(Freezers.class, "1 | 2 | end")
                .goals("accepted; refused; ended at 1", "accepted; accepted; ended at 2")
                .complete();
    }

    @Test
    void checkpointsAndACloseTakeTurns() {
        crashing(Caretakers.class, "open > checkpoint | checkpoint", "open > close | checkpoint")
                .options(checker ->
                        checker.crashes().lateTimeouts().spuriousWakeUps(0).weakFailures(0))
                .goals("gave up; gave up", "close; gave up", "close; refused")
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void anOpeningMakesTheNameOfItsDirectoryDurable() {
        failing(Caretakers.class, "retry-open", "make-the-logs-folder retry-open")
                .goals("retried open", "folder; retried open")
                .complete();
    }

    @Test
    void aControlFileSurvivesEveryFaultAndNoticesItsRemoval() {
        failing(ControlWriters.class, "open retry-save:2 retry-save:3", "open > save:2 | remove > compare")
                .goals("retried save", "missed it; remove", "save; remove")
                .complete();
    }
}
