package io.latchwork.groupclog;

import static io.latchwork.model.DiskClients.crashing;
import static io.latchwork.model.DiskClients.failing;

import io.latchwork.kit.Settings;
import org.junit.jupiter.api.Test;

class CommitLogCheck {
    private static final String PAGE = "bytes a page";

    @Test
    void aDirectorySurvivesEveryCrash() {
        crashing(
                        Checkpointers.class,
                        "open commit:a read:c abandon open checkpoint",
                        "open commit:a checkpoint commit:b read:c abandon open read:b checkpoint",
                        "open commit:b commit:a checkpoint commit:c commit:d checkpoint truncate:d close",
                        "open commit:d truncate:c commit:c close open truncate:d",
                        "open commit-tree checkpoint")
                .with(PAGE, "8")
                .complete();
    }

    @Test
    void pagesOfManySectorsSurviveEveryCrash() {
        crashing(Checkpointers.class, "open commit:a commit:b commit:c close")
                .with(PAGE, String.valueOf(Page.STANDARD_BYTES))
                .complete();
    }

    @Test
    void aCheckpointCoversAllBeforeIt() {
        crashing(
                        Checkpointers.class,
                        "open commit:a > read:c | checkpoint",
                        "open commit:a > commit:b read:c | checkpoint > checkpoint",
                        "open commit:a > commit:b commit:c | close > close",
                        "open commit:a > commit:d read:a | truncate:d > checkpoint",
                        "open commit:a > checkpoint | truncate:c close")
                .with(PAGE, "8")
                .goals("refused; close", "too old")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void aFailedWriteKeepsWhatWasSetMeanwhile() {
        failing(
                        Checkpointers.class,
                        "open commit:a > checkpoint | commit:b > checkpoint",
                        "open commit:a > read:c | commit:b > checkpoint")
                .with(PAGE, "8")
                .goals("checkpoint failed", "read failed")
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void aDirectorySurvivesEveryFaultAndCrash() {
        failing(Checkpointers.class, "open commit:a read:c checkpoint checkpoint commit:d truncate:c close close")
                .with(PAGE, "8")
                .goals(
                        "open failed",
                        "read failed",
                        "checkpoint failed; checkpoint;",
                        "checkpoint failed; checkpoint failed")
                .complete();
    }
}
