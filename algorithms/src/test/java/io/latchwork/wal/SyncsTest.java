package io.latchwork.wal;

import static io.latchwork.wal.Logs.append;
import static io.latchwork.wal.Logs.commit;
import static io.latchwork.wal.Logs.files;
import static io.latchwork.wal.Logs.quarter;
import static io.latchwork.wal.Logs.quarters;
import static io.latchwork.wal.Logs.records;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What is synced, with which contents, and in which order. */
class SyncsTest extends OnAWatchedDisk {
    private static final String CHANGES = "(sync|move|create) .*";

    @Test
    void aNewLogsControlFileGetsItsNameLastAndBeforeAnySegment() throws IOException {
        Files.createDirectory(disk.real);
        Map<String, byte[]> synced = new HashMap<>();
        disk.watch(call -> {
            if (call.startsWith("sync 0.") && !call.endsWith(".wal")) {
                synced.put(call, Files.readAllBytes(disk.real.resolve(call.substring("sync ".length()))));
            }
        });
        try (WriteAheadLog log = open()) {
            List<String> calls = new ArrayList<>(disk.calls(CHANGES));
            assertEquals(1, calls.stream().filter("sync 0.control"::equals).count());
            calls.remove("sync 0.control"); // for the new run, which may come before the segment or after it
            assertEquals(
                    "sync parent, create 0.durable, sync 0.durable, create 0.control.new, sync 0.control.new, sync log, "
                            + "move 0.control.new, sync log, create 0.wal, sync 0.wal, sync log",
                    String.join(", ", calls));
            for (String name : List.of("0.control", "0.durable")) {
                assertArrayEquals(Files.readAllBytes(disk.real.resolve(name)), synced.get("sync " + name));
            }
            assertEquals(0, log.end());
        }
        disk.assertNothingIsOpen();
    }

    @Test
    void theNoteFollowsTheRecordsAndIsSyncedOnlyInANewSegmentAndByClose() throws IOException {
        List<String> syncs = new ArrayList<>();
        try (WriteAheadLog log = open()) {
            append(log, quarter(0));
            disk.watch(call -> {
                if (call.startsWith("sync 0.durable") || call.matches("sync .*wal")) {
                    syncs.add(call.substring("sync ".length()) + " " + noted());
                }
            });
            log.awaitDurable(64);
            commit(log, quarter(1));
            commit(log, "long".repeat(44)); // into a segment that has to be made
            commit(log, quarter(2));
        }
        assertEquals(
                "0.wal 0, 0.durable 64, 0.wal 64, 1.wal 128, 0.wal 128, 1.wal 128, 0.durable 320, 1.wal 320, 0.durable 384",
                String.join(", ", syncs));
        disk.assertNothingIsOpen();
    }

    @Test
    void theStartIsDurableBeforeASegmentIsFreedAndTheNewNamesBeforeTheCallReturns() throws IOException {
        try (WriteAheadLog log = openWith(13)) {
            log.discardBefore(13 * 64);
            assertEquals(
                    List.of("sync 0.control", "move 0.wal", "move 1.wal", "delete 2.wal", "sync log"),
                    disk.calls(CHANGES + "|delete .*"));
            log.discardBefore(13 * 64);
            log.discardBefore(0);
            assertEquals(List.of(), disk.calls(CHANGES));
        }
        disk.assertNothingIsOpen();
    }

    @Test
    void aTailThatNobodyVouchedForIsSyncedByAReaderAndAlsoWrittenAgainByAWriter() throws IOException {
        openWith(5).close();
        byte[] note = Files.readAllBytes(disk.real.resolve("0.durable"));
        try (WriteAheadLog log = open()) {
            Logs.appendAll(log, quarters(5, 12));
        }
        Files.write(disk.real.resolve("0.durable"), note);
        disk.calls("");
        try (WriteAheadLog log = WriteAheadLog.openReadOnly(disk.directory)) {
            assertEquals(List.of("sync 1.wal", "sync 2.wal"), disk.calls(CHANGES));
            assertEquals(12 * 64, log.end());
        }
        FileTime longAgo = FileTime.fromMillis(0);
        for (Path file : files(disk.real)) {
            Files.setLastModifiedTime(file, longAgo);
        }
        try (WriteAheadLog log = open()) {
            assertEquals(List.of("sync 1.wal", "sync 2.wal"), disk.calls("sync [012].wal"));
            assertEquals(longAgo, Files.getLastModifiedTime(segment(0)));
            assertNotEquals(longAgo, Files.getLastModifiedTime(segment(1)));
            assertNotEquals(longAgo, Files.getLastModifiedTime(segment(2)));
            assertEquals(quarters(0, 12), records(log));
        }
        disk.assertNothingIsOpen();
    }

    /** A file that a failed call has left behind may have a name that a crash would lose. */
    @Test
    void aSegmentIsNotUsedUntilItsNameHasBeenSynced() throws IOException {
        try (WriteAheadLog log = openWith(8)) {
            disk.failAt("sync log");
            assertThrows(IOException.class, () -> log.discardBefore(5 * 64));
            assertEquals(0, log.statistics().segmentsRecycled());
            disk.calls("");
            append(log, quarter(8));
            assertEquals(List.of("sync log"), disk.calls("sync log"));

            Logs.appendAll(log, quarters(9, 12));
            log.discardBefore(9 * 64);
            Files.delete(segment(3)); // the only spare
            disk.at("sync log", call -> {
                throw new OutOfMemoryError("planted");
            });
            assertThrows(OutOfMemoryError.class, () -> append(log, quarter(12)));
            disk.calls("");
            append(log, quarter(12));
            assertEquals(List.of("sync log"), disk.calls("sync log"));
        }
    }

    private long noted() throws IOException {
        return ByteBuffer.wrap(Files.readAllBytes(disk.real.resolve("0.durable")))
                .getLong(Long.BYTES);
    }
}
