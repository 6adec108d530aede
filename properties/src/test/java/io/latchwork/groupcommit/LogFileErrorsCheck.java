package io.latchwork.groupcommit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.properties.Errors;
import io.latchwork.testing.Fault;
import io.latchwork.testing.Rewritten;
import io.latchwork.testing.Victim;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(Rewritten.class)
class LogFileErrorsCheck {
    private static final byte[] FIRST = {1, 2, 3};

    @Test
    void anErrorLeavesTheLogFileUsableOrFailed(@TempDir Path scratch) throws Exception {
        Path file = scratch.resolve("wal");
        // The JDK needs memory to close a file, so opening cannot clean up after itself while the heap stays full.
        Fault.ONE_ALLOCATION.atEachPoint(victim -> resumes(victim, file));
        Fault.FULL_STACK.atEachPoint(victim -> resumes(victim, file));
        Errors.strikeEverywhere(List.of(
                victim -> writes(victim, file, 0), victim -> writes(victim, file, 4), victim -> closes(victim, file)));
    }

    private static void writes(Victim victim, Path file, int bufferBytes) throws Exception {
        try (LogFile log = LogFile.resume(Files.write(file, FIRST), FIRST.length, bufferBytes)) {
            Throwable thrown = victim.run(() -> {
                log.append(new byte[] {4, 5, 6});
                log.preallocate(10);
                log.append(new byte[] {7, 8});
                log.sync();
            });
            assertTrue(thrown instanceof Error || !victim.wasStruck(), "the victim must get its error");
            try {
                int end = (int) log.append(new byte[] {(byte) (log.position() + 1)});
                log.sync();
                byte[] counting = {1, 2, 3, 4, 5, 6, 7, 8, 9};
                assertArrayEquals(Arrays.copyOf(counting, end), Arrays.copyOf(Files.readAllBytes(file), end), "NoHole");
            } catch (IOException failed) {
                assertInstanceOf(Error.class, failed.getCause());
            }
        }
    }

    private static void closes(Victim victim, Path file) throws Exception {
        LogFile log = LogFile.resume(Files.write(file, FIRST), 0, 4);
        log.append(FIRST);
        if (victim.run(log::close) == null) {
            assertArrayEquals(FIRST, Files.readAllBytes(file));
        }
        log.close();
        LogFile.resume(file, 0).close();
    }

    private static void resumes(Victim victim, Path file) throws Exception {
        Files.write(file, FIRST);
        AtomicReference<LogFile> opened = new AtomicReference<>();
        if (victim.run(() -> opened.set(LogFile.resume(file, FIRST.length))) == null) {
            assertNotNull(opened.get());
            opened.get().close();
        }
        LogFile.resume(file, FIRST.length).close();
    }
}
