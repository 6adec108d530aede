package io.latchwork.promises;

import static io.latchwork.groupclog.XidStatus.ABORTED;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.groupclog.XidStatus.IN_PROGRESS;
import static io.latchwork.groupclog.XidStatus.SUB_COMMITTED;
import static io.latchwork.testing.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupcommit.LogFile;
import io.latchwork.testing.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The resources were written by release 0.1.0, and must never be written again by a later one. */
class StoredFilesTest {
    private static final Path STORED = Stored.folder("stored-by-0.1.0");
    private static final long PAGE = 32_768;
    private static final long SEGMENT = 32 * PAGE;

    private Path copy;

    @BeforeEach
    void copyThem(@TempDir Path scratch) throws IOException {
        copy = scratch.resolve("copy");
        try (Stream<Path> files = Files.walk(STORED)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(STORED.relativize(file)));
            }
        }
    }

    /** The longer horizon files are what a crash during the upgrade can leave. */
    @ParameterizedTest
    @ValueSource(ints = {20, 32, 64})
    void aCommitLogOfVersion1OpensWholeAndIsThenGuarded(int horizonFileBytes) throws IOException {
        Path directory = copy.resolve("pg_xact");
        Path horizonFile = directory.resolve("latchwork.horizon");
        Files.write(horizonFile, Arrays.copyOf(Files.readAllBytes(horizonFile), horizonFileBytes));
        assertWhole(CommitLog.openReadOnly(directory));
        assertEquals(1, Files.readAllBytes(horizonFile)[7]);
        assertWhole(CommitLog.open(directory));
        assertEquals(2, Files.readAllBytes(horizonFile)[7]);
        assertWhole(CommitLog.open(directory));
        for (String segment : List.of("0001", "0003")) {
            assertArrayEquals(
                    Files.readAllBytes(STORED.resolve("pg_xact").resolve(segment)),
                    Files.readAllBytes(directory.resolve(segment)));
        }
        Files.delete(directory.resolve("0003"));
        assertRefused(IOException.class, "0003", () -> CommitLog.open(directory));
    }

    private static void assertWhole(CommitLog log) throws IOException {
        try (log) {
            assertEquals(List.of(SEGMENT + 7, 3 * SEGMENT + 2), List.of(log.oldestXid(), log.firstUnusedXid()));
            assertEquals(COMMITTED, log.status(SEGMENT + 10));
            assertEquals(ABORTED, log.status(SEGMENT + 11));
            assertEquals(SUB_COMMITTED, log.status(SEGMENT + PAGE));
            assertEquals(IN_PROGRESS, log.status(2 * SEGMENT));
            assertEquals(COMMITTED, log.status(3 * SEGMENT + 1));
        }
    }

    @Test
    void aLogFileResumes() throws IOException {
        try (LogFile log = LogFile.resume(copy.resolve("wal"), 8)) {
            assertEquals(13, log.append("three".getBytes(UTF_8)));
        }
        assertEquals("one,two,three", Files.readString(copy.resolve("wal")));
    }
}
