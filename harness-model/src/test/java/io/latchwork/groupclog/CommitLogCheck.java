package io.latchwork.groupclog;

import static io.latchwork.model.DiskClients.crashing;
import static io.latchwork.model.DiskClients.failing;

import io.latchwork.kit.Settings;
import org.junit.jupiter.api.Test;

class CommitLogCheck {
    @Test
    void aDirectorySurvivesEveryCrash() {
        crashing(
                        Checkpointers.class,
                        "open commit:a checkpoint commit:b commit:c checkpoint commit:d truncate:d close",
                        "open commit:a read:c abandon open read:a checkpoint",
                        "open commit:a checkpoint commit:b read:c abandon open read:b close")
                .complete();
    }

    @Test
    void aCheckpointCoversAllBeforeIt() {
        crashing(
                        Checkpointers.class,
                        "open commit:a > read:c | checkpoint",
                        "open commit:a > commit:b | checkpoint > checkpoint",
                        "open commit:a > commit:c | close",
                        "open commit:a > commit:d checkpoint | truncate:d")
                .goals("refused; close")
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void aDirectorySurvivesEveryFaultAndCrash() {
        failing(Checkpointers.class, "open commit:a read:c checkpoint checkpoint truncate:c close")
                .goals(
                        "open failed",
                        "read failed",
                        "checkpoint failed; checkpoint;",
                        "checkpoint failed; checkpoint failed")
                .complete();
    }
}
