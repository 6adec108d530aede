package io.latchwork.wal;

import static io.latchwork.testing.Refusals.assertRefused;
import static io.latchwork.wal.Logs.append;
import static io.latchwork.wal.Logs.appendAll;
import static io.latchwork.wal.Logs.commit;
import static io.latchwork.wal.Logs.quarter;
import static io.latchwork.wal.Logs.quarters;
import static io.latchwork.wal.Logs.records;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A call on a file fails, and the work goes on. No record is lost, and no file is left open. */
class DiskFaultsTest extends OnAWatchedDisk {
    @Test
    void makingALogCanBeRepeated() throws IOException {
        for (String call : List.of(
                "list log",
                "stream 0.durable",
                "sync 0.durable",
                "sync 0.control.new",
                "stream 0.control",
                "open 0.durable",
                "sync 0.control",
                "sync 0.wal")) {
            disk.failAt(call);
            assertThrows(IOException.class, this::open, call);
            disk.assertNothingIsOpen();
        }
        try (WriteAheadLog log = open()) {
            commit(log, "one");
            assertEquals(List.of("one"), records(log));
        }
    }

    @Test
    void recoveringALogCanBeRepeated() throws IOException {
        Path note = disk.real.resolve("0.durable");
        byte[] first;
        try (WriteAheadLog log = open()) {
            first = Files.readAllBytes(note);
            appendAll(log, quarters(0, 5));
        }
        Files.write(note, first);
        Logs.cut(segment(1), 100);
        for (String call : List.of("stream 1.wal", "sync 0.wal")) {
            disk.failAt(call);
            assertThrows(IOException.class, this::open, call);
            disk.assertNothingIsOpen();
        }
        failAfter("open 0.durable", "sync 1.wal"); // which has been filled up again
        assertThrows(IOException.class, this::open);
        disk.assertNothingIsOpen();
        failAfter("sync 0.control", "open 1.wal", "measure 1.wal"); // the last thing that opening does
        assertThrows(IOException.class, this::open);
        disk.assertNothingIsOpen();
        try (WriteAheadLog log = open()) {
            assertEquals(quarters(0, 5), records(log));
        }
        Logs.flip(disk.real.resolve("0.control"), 20);
        assertThrows(IOException.class, this::open);
        disk.assertNothingIsOpen();
    }

    @Test
    void aCloseThatFailsLetsGoOfEverything() throws IOException {
        openWith(2).close();
        for (String call : List.of("sync 0.durable", "close 0.wal", "close 0.durable", "close 0.control", "")) {
            WriteAheadLog log = open();
            LogCursor cursor = log.cursor(64);
            if (call.isEmpty()) {
                failAfter("close 0.control", "close 0.control"); // the descriptor that holds the lock
            } else {
                disk.failAt(call);
            }
            assertRefused(IOException.class, "planted", log::close);
            disk.assertNothingIsOpen();
            assertThrows(IllegalStateException.class, cursor::poll);
            log.close();
        }
    }

    @Test
    void anAppendThatGetsNoSegmentsGivesTheirRoomBackAndCanBeRepeated() throws IOException {
        String threeMore = "x".repeat(3 * Logs.SEGMENT - 16);
        try (WriteAheadLog log = openWith(4)) {
            for (String call : List.of("create 1.wal", "sync 1.wal", "sync 3.wal", "sync log")) {
                disk.failAt(call);
                assertRefused(IOException.class, call, () -> append(log, threeMore));
                assertEquals(List.of(0L), List.copyOf(Segments.list(disk.real)));
            }
            disk.at("sync log", call -> {
                disk.failAt("delete 2.wal");
                throw new IOException("the first");
            });
            Throwable[] others = assertRefused(IOException.class, "the first", () -> append(log, threeMore))
                    .getSuppressed();
            assertEquals(
                    List.of("planted at delete 2.wal"),
                    List.of(others).stream().map(Throwable::getMessage).toList());
            assertEquals(4 * Logs.SEGMENT, commit(log, threeMore));
            assertEquals(4, log.statistics().segmentsCreated());
            assertEquals(threeMore, records(log).get(4));
        }
        disk.assertNothingIsOpen();
    }

    @Test
    void theLogGoesOnAfterAFailedDiscard() throws IOException {
        int next = 0;
        try (WriteAheadLog log = open()) {
            for (String call : List.of("sync 0.control", "list log", "sync log")) {
                appendAll(log, quarters(next, next + 9));
                next += 9;
                long end = log.end();
                disk.failAt(call);
                assertRefused(IOException.class, call, () -> log.discardBefore(end));
                appendAll(log, quarters(next, next + 9));
                log.discardBefore(end + 4 * 64);
                appendAll(log, quarters(next + 9, next + 12));
                log.awaitDurable(log.end());
                assertEquals(quarters(next + 4, next + 12), records(log));
                next += 12;
            }
        }
        disk.assertNothingIsOpen();
    }

    @Test
    void aRepeatedDiscardSavesTheStartAgain() throws IOException {
        try (WriteAheadLog log = openWith(2)) {
            disk.failAt("sync 0.control");
            assertThrows(IOException.class, () -> log.discardBefore(64));
            assertEquals(0, log.start());
            disk.calls("");
            log.discardBefore(64);
            assertEquals(List.of("sync 0.control"), disk.calls("sync .*"));
            assertEquals(List.of(quarter(1)), records(log));
        }
    }

    @Test
    void aReadThatIsRefusedOrFailsKeepsNoSegmentAndNoFile() throws IOException {
        WriteAheadLog log = openWith(9);
        log.discardBefore(64);
        assertThrows(IllegalArgumentException.class, () -> log.cursor(0));
        assertThrows(IllegalArgumentException.class, () -> log.cursor(130));
        assertRefused(
                IOException.class,
                "the consumer's",
                () -> log.replay(64, (end, record) -> {
                    throw new IOException("the consumer's");
                }));
        log.replay(128, (end, record) -> {});
        long unflushed = append(log, "lost");
        disk.failAt("sync 2.wal");
        assertThrows(IOException.class, () -> log.cursor(unflushed));
        log.discardBefore(9 * 64);
        assertEquals(2, Segments.list(disk.real).first());
        assertThrows(IOException.class, log::close);
        disk.assertNothingIsOpen();
    }

    /** Fails the last of these calls, once the others have come in their order. */
    private void failAfter(String... calls) {
        if (calls.length == 1) {
            disk.failAt(calls[0]);
        } else {
            disk.at(
                    calls[0],
                    call -> failAfter(List.of(calls).subList(1, calls.length).toArray(String[]::new)));
        }
    }
}
