package io.latchwork.groupclog;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.CloseSweeps;
import io.latchwork.testing.CloseSweeps.Race;
import io.latchwork.testing.OnWatchedFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(OnWatchedFiles.class)
class FailingCloseTest {
    @Test
    void whatIsAcknowledgedBesideItIsDurable(@TempDir Path scratch) throws Exception {
        CloseSweeps.failEachWriteAndSync(scratch, directory -> {
            CommitLog log = CommitLog.builder().buffers(1).open(directory);
            log.setStatus(1, XidStatus.COMMITTED);
            return new Race(
                    log::checkpoint,
                    () -> log.setStatus(2, XidStatus.COMMITTED),
                    () -> {
                        log.checkpoint();
                        return true;
                    },
                    log::close,
                    log::abandon,
                    copy -> {
                        try (CommitLog found = CommitLog.builder().buffers(1).open(copy)) {
                            assertTrue(found.didCommit(2));
                        }
                    });
        });
    }
}
