package io.latchwork.transactions;

import static io.latchwork.model.DiskClients.crashing;
import static io.latchwork.model.DiskClients.failing;

import io.latchwork.kit.Settings;
import io.latchwork.model.Model;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DataDirectoryCheck {
    /** The log's flusher polls while a future is on its way. Its timeouts come late, so that none hides a lost wake-up. */
    private static Model withTheLogsThreads(String... scripts) {
        return Model.of(Depositors.class)
                .scripts(scripts)
                .with("disk", "works")
                .options(checker ->
                        checker.crashes().lateTimeouts().spuriousWakeUps(0).weakFailures(0));
    }

    private static Model failingOnceOpen(String script) {
        return failing(Depositors.class, script).with("crashes in the opening", "skipped");
    }

    @Test
    void aCommitRacesWithACheckpointOrAClose() {
        crashing(Depositors.class, "open savepoint:1 > commit:1 | checkpoint", "open > commit:1 | close")
                .goals("saved [1]", "saved []", "ABORTED; close", "COMMITTED; close")
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void aReaderRacesWithTruncation() {
        crashing(Depositors.class, "open commit:1 abort:2 > read | freeze")
                .goals("read an xid; saved [1];", "saved [1] and truncated", "read a frozen row")
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void aFutureRacesWithACheckpointOrAClose() {
        withTheLogsThreads("open future:1 ask:1 checkpoint join:1", "open future:1 close join:1")
                .goals("told IN_PROGRESS; saved [1]", "close; join COMMITTED")
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void anAsynchronousCommitRacesWithItsFlush() {
        withTheLogsThreads("open savepoint:1 async:1 evict", "open async:1 freeze", "open async:1 close:1")
                .goals("VISIBLE; evict", "saved [1]")
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void aSyncKeepsWhatWasVisible() {
        withTheLogsThreads("open > async:1 | sync:1", "open async:1 > sync:1 | leave:1")
                .goals("VISIBLE; sync kept it", "sync kept it; leave")
                .bounded(1);
    }

    @Test
    void aDirectorySurvivesEveryFaultAndCrash() {
        failing(Depositors.class, "open savepoint:1 commit:1 commit:2 freeze close")
                .goals(
                        "open failed",
                        "savepoint failed",
                        "UNKNOWN; commit ABORTED; freeze failed",
                        "commit COMMITTED; commit ABORTED; saved [1]",
                        "saved [12] and truncated; close failed")
                .complete();
    }

    /** The eviction makes the rollback read its page. */
    @Test
    void workGoesOnAfterAFailedCall() {
        failingOnceOpen("open savepoint:1 abort:2 evict rollback:1 write:1 commit:1")
                .goals("rollback failed; write; commit COMMITTED")
                .complete();
    }

    @Test
    void aFailedCheckpointCanBeRepeated() {
        failingOnceOpen("open commit:1 retry-checkpoint")
                .goals("retried saved [1]")
                .complete();
    }

    /** The commit is in flight when the checkpoint begins, so each of its faults strikes in the middle of that. */
    @Test
    void aCommitFailsDuringACheckpoint() {
        failingOnceOpen("open savepoint:1 future:1 checkpoint")
                .options(checker -> checker.crashes()
                        .ioFaults()
                        .lateTimeouts()
                        .spuriousWakeUps(0)
                        .weakFailures(0))
                .goals("IN_FLIGHT; checkpoint failed", "saved [1]")
                .bounded(Settings.bound(0, 1));
    }

    @Test
    @Tag("deep")
    void everyRepeatableCallIsRepeated() {
        failing(
                        Depositors.class,
                        "retry-open retry-savepoint:1 commit:2 evict rollback:1 write:1 commit:1 retry-freeze")
                .goals("retried open", "retried savepoint", "retried saved [12] and truncated")
                .complete();
    }
}
