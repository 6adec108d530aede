package io.latchwork.groupcommit;

import static io.latchwork.model.DiskClients.crashing;
import static io.latchwork.model.DiskClients.failing;

import io.latchwork.kit.Settings;
import org.junit.jupiter.api.Test;

class LogFileCheck {
    @Test
    void aLogSurvivesEveryCrash() {
        crashing(
                        Appenders.class,
                        "open:new > append:a sync | append:bb append:c",
                        "open:edge > commit:aa | commit:b",
                        "open:torn append:a > sync | append:b sync",
                        "open:new > commit:a | append:b close > close",
                        "open:edge > preallocate:600 | append:bbb > close")
                .with("buffer", "0", "2")
                .goals("synced 1", "synced 4", "refused")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void everySyncNoticesThatTheFileIsGone() {
        crashing(Appenders.class, "open:new append:a remove > sync-in-vain | sync-in-vain")
                .with("buffer", "0")
                .goals("noticed")
                .complete();
    }

    @Test
    void aCreateLeavesAnotherWritersRecordAlone() {
        failing(Creators.class, "start > create | resume")
                .goals("create failed", "create refused", "resumed")
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void aLogSurvivesEveryFaultAndCrash() {
        failing(
                        Appenders.class,
                        "open:torn commit:aa sync append:bbb sync preallocate:20 commit:c close",
                        "open:new append:a > sync | sync")
                .with("buffer", "0", "2")
                .goals("open failed", "commit failed", "append failed", "preallocate failed; commit;", "close failed")
                .bounded(Settings.bound(1, 2));
    }
}
