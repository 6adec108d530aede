package io.latchwork.wal;

import static io.latchwork.testing.Refusals.assertRefused;
import static io.latchwork.wal.Logs.SEGMENT;
import static io.latchwork.wal.Logs.append;
import static io.latchwork.wal.Logs.commit;
import static io.latchwork.wal.Logs.cut;
import static io.latchwork.wal.Logs.quarter;
import static io.latchwork.wal.Logs.quarters;
import static io.latchwork.wal.Logs.records;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Someone removes, replaces or changes the files of an open log. */
class LostFilesTest extends OnAWatchedDisk {
    /** The longer record takes the flush on to the next segment. */
    @ParameterizedTest
    @ValueSource(ints = {1, SEGMENT})
    void aSegmentThatIsReplacedDuringItsSyncFailsThatFlushWhichIsNotNoted(int length) throws IOException {
        WriteAheadLog log = openWith(1);
        Path older = Files.copy(segment(0), disk.real.resolveSibling("older"));
        append(log, "x".repeat(length));
        disk.at("sync 0.wal", call -> Files.move(older, segment(0), REPLACE_EXISTING));
        assertTheFlushFails(log, "replaced");
        try (WriteAheadLog again = open()) {
            assertEquals(quarters(0, 1), records(again));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOlderCopyIsNoticedWhetherItComesBeforeTheWriteOrAfter(boolean before) throws IOException {
        WriteAheadLog log = open();
        commit(log, "one");
        commit(log, "two");
        byte[] older = Files.readAllBytes(segment(0));
        if (before) {
            commit(log, "six");
            Files.write(segment(0), older);
        } else {
            disk.at("sync 0.wal", call -> Files.write(segment(0), older));
        }
        append(log, "ten");
        assertTheFlushFails(log, "0.wal: overwritten while the log was open: the bytes from 38 have changed");
    }

    @Test
    void aSegmentThatIsShortenedFailsTheFlush() throws IOException {
        WriteAheadLog log = openWith(1);
        append(log, quarter(1));
        disk.at("sync 0.wal", call -> cut(segment(0), 5));
        assertTheFlushFails(log, "shortened from 256 to 5 bytes");
    }

    @Test
    void aFlushNeverGrowsASegment() throws IOException {
        WriteAheadLog log = openWith(4);
        append(log, "x".repeat(SEGMENT - 16));
        cut(segment(1), 5);
        assertTheFlushFails(log, "shortened from 256 to 5 bytes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.durable", "0.control", ""})
    void closeReportsAFileThatWasReplacedAfterTheLastFlush(String name) throws IOException {
        WriteAheadLog log = openWith(1);
        replace(name);
        assertRefused(IOException.class, disk.real.resolve(name) + ": replaced", log::close);
        disk.assertNothingIsOpen();
    }

    @Test
    void aDiscardThatFindsALossLeavesTheStart() throws IOException {
        try (WriteAheadLog log = openWith(5)) {
            Path away = Files.move(segment(0), disk.real.resolveSibling("away"));
            disk.at("measure log", call -> Files.move(segment(1), away.resolveSibling("too")));
            assertRefused(IOException.class, "1.wal: missing", () -> log.discardBefore(4 * 64));
            Files.move(away, segment(0));
            Files.move(away.resolveSibling("too"), segment(1));
            log.discardBefore(0);
            assertEquals(quarters(0, 5), records(log));

            byte[] control = Files.readAllBytes(disk.real.resolve("0.control"));
            cut(disk.real.resolve("0.control"), 5);
            assertRefused(IOException.class, "0.control: shortened", () -> log.discardBefore(64));
            Files.write(disk.real.resolve("0.control"), control);
        }
    }

    @Test
    void noSegmentIsMadeInADirectoryThatHasTakenTheLogsName() throws IOException {
        WriteAheadLog log = openWith(4);
        replace("");
        assertRefused(IOException.class, "replaced", () -> append(log, quarter(4)));
        assertEquals(List.of(), Logs.files(disk.real));
        assertThrows(IOException.class, log::close);
    }

    private void replace(String name) throws IOException {
        Path file = disk.real.resolve(name);
        Files.copy(Files.move(file, disk.real.resolveSibling("away")), file);
    }

    private void assertTheFlushFails(WriteAheadLog log, String cause) throws IOException {
        assertThrows(IOException.class, () -> log.awaitDurable(log.end()));
        assertRefused(IOException.class, cause, () -> append(log, "refused"));
        assertThrows(IOException.class, log::close);
        disk.assertNothingIsOpen();
    }
}
