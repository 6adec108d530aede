package io.latchwork.wal;

import static io.latchwork.testing.Refusals.assertRefused;
import static io.latchwork.wal.Logs.SEGMENT;
import static io.latchwork.wal.Logs.append;
import static io.latchwork.wal.Logs.appendAll;
import static io.latchwork.wal.Logs.commit;
import static io.latchwork.wal.Logs.copy;
import static io.latchwork.wal.Logs.cut;
import static io.latchwork.wal.Logs.files;
import static io.latchwork.wal.Logs.flip;
import static io.latchwork.wal.Logs.quarter;
import static io.latchwork.wal.Logs.quarters;
import static io.latchwork.wal.Logs.records;
import static io.latchwork.wal.Logs.recover;
import static io.latchwork.wal.Logs.segment;
import static io.latchwork.wal.Logs.small;
import static io.latchwork.wal.Logs.text;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A copy of an open log is what a killed process leaves. With an older mark, it is what a power failure may leave. */
class RecoveryTest {
    /** Written by the first release of format 1, and never to be written again. */
    private static final Path STORED = Stored.folder("wal/format-1");

    private Path scratch;
    private Path directory;
    private int copies;

    @BeforeEach
    void nameTheDirectories(@TempDir Path temporary) {
        scratch = temporary;
        directory = temporary.resolve("log");
    }

    @Test
    void aLogOfFormat1OpensWhole() throws IOException {
        copy(STORED, directory);
        try (WriteAheadLog log = WriteAheadLog.open(directory)) {
            assertEquals(9 * 64, log.start());
            assertEquals(List.of(quarter(9), "", "long".repeat(100), "of the second run"), records(log));
        }
    }

    @Test
    void aTailThatIsTornAtAnyByteIsDroppedFromThere() throws IOException {
        Path unsynced = logWithUnsyncedTail(3, 6);
        for (int position = 3 * 64; position < 6 * 64; position++) {
            Path torn = copyOf(unsynced);
            flip(segment(torn, position / SEGMENT), position % SEGMENT);
            try (WriteAheadLog log = WriteAheadLog.openReadOnly(torn)) {
                assertEquals(quarters(0, position / 64), records(log));
            }
        }
        assertEquals(quarters(0, 6), recover(unsynced));
    }

    @Test
    void aTailWhoseSegmentNeverReachedTheDiskIsDropped() throws IOException {
        Path missing = logWithUnsyncedTail(3, 6);
        Path shortened = copyOf(missing);
        Files.delete(segment(missing, 1));
        cut(segment(shortened, 1), 70);
        for (Path torn : List.of(missing, shortened)) {
            try (WriteAheadLog log = small().open(torn)) {
                appendAll(log, quarters(torn == missing ? 4 : 5, 9));
            }
            assertEquals(quarters(0, 9), recover(torn));
        }
    }

    @Test
    void aRecordBehindATornOneDoesNotComeBackBehindItsReplacement() throws IOException {
        Path torn = logWithUnsyncedTail(1, 3);
        flip(segment(torn, 0), 100);
        try (WriteAheadLog log = small().open(torn)) {
            commit(log, quarter(1));
        }
        assertEquals(quarters(0, 2), recover(torn));
    }

    @Test
    void aRecycledSegmentBringsNoOldRecordBack() throws IOException {
        try (WriteAheadLog log = small().open(directory)) {
            appendAll(log, quarters(0, 10));
            log.discardBefore(9 * 64);
            for (int next = 10; next < 20; next++) {
                commit(log, quarter(next));
                assertEquals(quarters(9, next + 1), recover(copyOf(directory)));
            }
            assertEquals(2, log.statistics().segmentsRecycled());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void damageToAnyDurableByteNamesItsFileAndPosition(boolean closed) throws IOException {
        Path whole = directory;
        try (WriteAheadLog log = small().bufferBytes(1024).open(directory)) {
            appendAll(log, quarters(0, 5));
            log.awaitDurable(log.end());
            whole = closed ? whole : copyOf(directory);
        }
        for (int position = 0; position < 5 * 64; position++) {
            Path file = segment(whole, position / SEGMENT);
            flip(file, position % SEGMENT);
            try (WriteAheadLog log = WriteAheadLog.openReadOnly(whole)) {
                String said = assertRefused(IOException.class, file.toString(), () -> records(log))
                        .getMessage();
                assertTrue(said.contains("position " + position / 64 * 64 + " "), said);
            }
            flip(file, position % SEGMENT);
        }
        assertEquals(quarters(0, 5), recover(whole));
    }

    @Test
    void damageToTheSmallFilesIsReported() throws IOException {
        recover(directory);
        for (String name : List.of("0.control", "0.durable")) {
            Path file = directory.resolve(name);
            byte[] whole = Files.readAllBytes(file);
            for (int at = 0; at < whole.length; at++) {
                flip(file, at);
                assertRefused(IOException.class, name, () -> recover(directory));
                cut(file, at);
                assertRefused(IOException.class, name, () -> recover(directory));
                Files.write(file, whole);
            }
        }
        flip(directory.resolve("0.control"), 11);
        assertRefused(IOException.class, "has format 17", () -> recover(directory));
    }

    @Test
    void anyFileThatIsMissingOrShortOrAnotherLogsIsReported() throws IOException {
        Path other = scratch.resolve("other");
        for (Path each : List.of(directory, other)) {
            try (WriteAheadLog log = small().open(each)) {
                appendAll(log, quarters(0, 11));
            }
        }
        assertEquals(5, files(directory).size());
        for (Path original : files(directory)) {
            String name = original.getFileName().toString();
            Path missing = copyOf(directory);
            Files.delete(missing.resolve(name));
            assertRefused(IOException.class, name, () -> small().open(missing));
            Path shortened = copyOf(directory);
            cut(shortened.resolve(name), 10);
            assertRefused(IOException.class, name, () -> small().open(shortened));
            Path mixed = copyOf(directory);
            Files.copy(other.resolve(name), mixed.resolve(name), REPLACE_EXISTING);
            assertRefused(IOException.class, name.endsWith(".wal") ? name : "another log", () -> recover(mixed));
        }
    }

    @Test
    void aLogOfWhichOneFileIsLeftIsNotMadeAnew() throws IOException {
        try (WriteAheadLog log = small().open(directory)) {
            append(log, "one");
        }
        for (Path kept : files(directory)) {
            Path remains = Files.createDirectory(scratch.resolve("only " + kept.getFileName()));
            Files.copy(kept, remains.resolve(kept.getFileName()));
            assertRefused(IOException.class, "missing", () -> small().open(remains));
        }
    }

    @Test
    void theRecordsBeforeALossCanStillBeRead() throws IOException {
        try (WriteAheadLog log = small().open(directory)) {
            appendAll(log, quarters(0, 11));
        }
        Files.delete(segment(directory, 1));
        List<String> saved = new ArrayList<>();
        try (WriteAheadLog log = WriteAheadLog.openReadOnly(directory)) {
            assertRefused(
                    IOException.class,
                    "0001.wal: missing, so position 256",
                    () -> log.replay(0, (end, record) -> saved.add(text(record))));
        }
        assertEquals(quarters(0, 4), saved);
    }

    @Test
    void aDamagedHeaderIsNotTakenForAWrongPosition() throws IOException {
        try (WriteAheadLog log = small().open(directory)) {
            appendAll(log, quarters(0, 3));
            log.awaitDurable(log.end());
            flip(segment(directory, 0), 66);
            assertRefused(IOException.class, "damaged", () -> log.replay(64, (end, record) -> {}));
            log.discardBefore(128);
            assertEquals(quarters(2, 3), records(log));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.control", "0.durable", "0000000000000000.wal", ""})
    void aFileThatIsLostWhileTheLogIsOpenFailsTheNextFlush(String name) throws IOException {
        for (boolean replaced : List.of(false, true)) {
            Path path = scratch.resolve("log" + replaced);
            WriteAheadLog log = small().open(path);
            commit(log, "one");
            Path away = Files.move(path.resolve(name), scratch.resolve("away" + replaced));
            if (replaced) {
                Files.copy(away, path.resolve(name));
            }
            assertRefused(IOException.class, replaced ? "replaced" : "removed", () -> {
                throw assertThrows(IOException.class, () -> commit(log, "two")).getCause();
            });
            assertThrows(IOException.class, log::close);
        }
    }

    @Test
    void aSegmentThatIsOverwrittenWithAnOlderCopyFailsTheNextFlush() throws IOException {
        WriteAheadLog log = small().open(directory);
        commit(log, "one");
        byte[] older = Files.readAllBytes(segment(directory, 0));
        commit(log, "two");
        Files.write(segment(directory, 0), older);
        assertThrows(IOException.class, () -> commit(log, "three"));
        assertRefused(IOException.class, "overwritten", () -> append(log, "four"));
        assertThrows(IOException.class, log::close);
    }

    @Test
    void anEarlierSegmentThatIsRemovedIsReportedByACheckpointAndByClose() throws IOException {
        WriteAheadLog log = small().open(directory);
        appendAll(log, quarters(0, 11));
        log.awaitDurable(log.end());
        Files.delete(segment(directory, 1));
        assertRefused(IOException.class, "0001.wal", () -> log.discardBefore(64));
        assertEquals(0, log.start());
        assertRefused(IOException.class, "0001.wal", log::close);
        assertRefused(IOException.class, "0001.wal", () -> small().open(directory));
    }

    private Path logWithUnsyncedTail(int durable, int written) throws IOException {
        byte[] mark;
        try (WriteAheadLog log = small().open(directory)) {
            appendAll(log, quarters(0, durable));
            log.awaitDurable(log.end());
            mark = Files.readAllBytes(directory.resolve("0.durable"));
            appendAll(log, quarters(durable, written));
        }
        Files.write(directory.resolve("0.durable"), mark);
        return directory;
    }

    private Path copyOf(Path log) throws IOException {
        return copy(log, scratch.resolve("copy" + copies++));
    }
}
