package io.latchwork.wal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.testing.CloseSweeps;
import io.latchwork.testing.CloseSweeps.Race;
import io.latchwork.testing.OnWatchedFiles;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(OnWatchedFiles.class)
class FailingCloseTest {
    @ParameterizedTest
    @ValueSource(strings = {"plain", "interruptible", "timed", "try", "future"})
    void whatIsAcknowledgedBesideItIsDurable(String form, @TempDir Path scratch) throws Exception {
        WriteAheadLog.Builder small = WriteAheadLog.builder().segmentBytes(256).bufferBytes(256);
        CloseSweeps.failEachWriteAndSync(scratch, directory -> {
            WriteAheadLog log = small.open(directory);
            long first = log.append(new byte[] {1});
            return new Race(
                    () -> log.awaitDurable(first),
                    () -> log.append(new byte[] {2}),
                    () -> acknowledge(form, log),
                    log::close,
                    log::close,
                    copy -> {
                        try (WriteAheadLog found = small.open(copy)) {
                            assertEquals(log.end(), found.end());
                        }
                    });
        });
    }

    private static boolean acknowledge(String form, WriteAheadLog log) throws Exception {
        switch (form) {
            case "plain" -> log.awaitDurable(log.end());
            case "interruptible" -> log.awaitDurableInterruptibly(log.end());
            case "timed" -> log.awaitDurable(log.end(), Duration.ofHours(1));
            case "future" -> log.whenDurable(log.end()).get();
            default -> {
                return log.tryAwaitDurable(log.end());
            }
        }
        return true;
    }
}
