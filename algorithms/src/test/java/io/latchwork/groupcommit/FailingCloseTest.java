package io.latchwork.groupcommit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.testing.CloseSweeps;
import io.latchwork.testing.CloseSweeps.Race;
import io.latchwork.testing.OnWatchedFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(OnWatchedFiles.class)
class FailingCloseTest {
    @Test
    void whatIsAcknowledgedBesideItIsDurable(@TempDir Path scratch) throws Exception {
        for (String form : List.of("sync", "preallocate", "plain", "interruptible", "timed", "try")) {
            sweep(form, scratch);
        }
    }

    private void sweep(String form, Path scratch) throws Exception {
        CloseSweeps.failEachWriteAndSync(scratch, directory -> {
            LogFile log = LogFile.create(directory.resolve("log"), 8);
            GroupCommit commit = GroupCommit.builderFor(log).build();
            log.append(new byte[] {1});
            return new Race(
                    log::sync,
                    () -> log.append(new byte[] {2}),
                    () -> acknowledge(form, log, commit),
                    log::close,
                    log::close,
                    copy -> assertEquals(2, Arrays.copyOf(Files.readAllBytes(copy.resolve("log")), 2)[1]));
        });
    }

    private static boolean acknowledge(String form, LogFile log, GroupCommit commit) throws Exception {
        switch (form) {
            case "sync" -> log.sync();
            case "preallocate" -> log.preallocate(16);
            case "plain" -> commit.awaitDurable(2);
            case "interruptible" -> commit.awaitDurableInterruptibly(2);
            case "timed" -> commit.awaitDurable(2, Duration.ofHours(1));
            default -> {
                return commit.tryAwaitDurable(2);
            }
        }
        return true;
    }
}
