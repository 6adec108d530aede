package io.latchwork.wal;

import static io.latchwork.testing.Refusals.assertRefused;
import static io.latchwork.wal.Logs.SEGMENT;
import static io.latchwork.wal.Logs.append;
import static io.latchwork.wal.Logs.appendAll;
import static io.latchwork.wal.Logs.commit;
import static io.latchwork.wal.Logs.quarter;
import static io.latchwork.wal.Logs.quarters;
import static io.latchwork.wal.Logs.records;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import io.latchwork.testing.Background;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SegmentStockTest extends OnAWatchedDisk {
    private final List<Background<?>> others = new ArrayList<>();

    @Test
    void aSegmentIsFilledWithZerosToItsSizeAndNoFurther() throws IOException {
        int size = 20_001;
        try (WriteAheadLog log =
                WriteAheadLog.builder().segmentBytes(size).bufferBytes(32).open(disk.directory)) {
            assertArrayEquals(new byte[size], Files.readAllBytes(segment(0)));
            commit(log, "one");
        }
        byte[] whole = Files.readAllBytes(segment(0));
        Logs.cut(segment(0), 19);
        open().close();
        assertArrayEquals(whole, Files.readAllBytes(segment(0)));
        disk.assertNothingIsOpen();
    }

    @Test
    void aLogThatHoldsNoRecordNeedsNoSegment() throws IOException {
        try (WriteAheadLog log = openWith(1)) {
            log.discardBefore(64);
        }
        Files.delete(segment(0));
        try (WriteAheadLog log = open()) {
            commit(log, quarter(1));
            assertEquals(quarters(1, 2), records(log));
        }
    }

    @Test
    void theSparesOfAnEarlierRunAreUsedEvenByOneRecord() throws IOException {
        try (WriteAheadLog log = openWith(9)) {
            log.discardBefore(9 * 64);
        }
        try (WriteAheadLog log = open()) {
            assertEquals(5 * SEGMENT, commit(log, "x".repeat(11 * 64 - 16)));
            assertEquals(0, log.statistics().segmentsCreated());
            log.discardBefore(log.end());
            commit(log, "one");
            LogStatistics counts = log.statistics();
            assertEquals(
                    "723 bytes flushed, 0 futures, 0 waits for room, 0 segments created and 2 recycled; "
                            + counts.flushes(),
                    counts.toString());
        }
    }

    @Test
    void aShortSegmentIsNotRecycledAndNoneIsIfNoSpareIsWanted() throws IOException {
        try (WriteAheadLog log = openWith(9)) {
            Logs.cut(segment(0), 5);
            log.discardBefore(9 * 64);
            assertEquals(List.of(2L, 3L), List.copyOf(Segments.list(disk.real)));
        }
        try (WriteAheadLog log = Logs.small().spareSegments(0).open(disk.directory)) {
            appendAll(log, quarters(9, 13));
            log.discardBefore(log.end());
            assertEquals(List.of(3L), List.copyOf(Segments.list(disk.real)));
        }
    }

    @Test
    void theLogGoesOnAfterADiscardToTheVeryEndOfASegment() throws IOException {
        try (WriteAheadLog log = openWith(8)) {
            log.discardBefore(8 * 64);
            commit(log, quarter(8));
            assertEquals(quarters(8, 9), records(log));
        }
    }

    @Test
    void aDiscardHoldsUpOnlyAppendsThatNeedASegmentAndAClose() throws Exception {
        WriteAheadLog log = openWith(7);
        disk.at("move 0.wal", call -> {
            assertEquals(8 * 64, Background.call(() -> append(log, quarter(7))).result());
            startAsleep(() -> append(log, quarter(8)));
        });
        log.discardBefore(5 * 64);
        others.get(0).result();
        disk.at("move 1.wal", call -> startAsleep(log::close));
        log.discardBefore(9 * 64);
        others.get(1).result();
        disk.assertNothingIsOpen();
    }

    @Test
    void aSecondCloseWaitsForTheFirst() throws Exception {
        WriteAheadLog log = openWith(1);
        disk.at("sync 0.durable", call -> startAsleep(log::close));
        log.close();
        others.get(0).result();
        disk.assertNothingIsOpen();
    }

    @Test
    void aReplayEndsWhenItsConsumerClosesTheLog() throws IOException {
        WriteAheadLog log = openWith(2);
        assertRefused(IllegalStateException.class, "closed", () -> log.replay(0, (end, record) -> log.close()));
        assertRefused(IllegalStateException.class, "closed", log::cursor);
        disk.assertNothingIsOpen();
    }

    @Test
    void callsThatWaitedForAnotherDoNotRepeatItsWorkOrComeAfterAStop() throws Exception {
        try (LogDirectory directory = LogDirectory.open(disk.directory, true, SEGMENT);
                SegmentStock stock = new SegmentStock(directory, new OpenFile(directory.file("0.control")), 0)) {
            stock.beginRun(0);
            disk.at("sync log", call -> {
                startAsleep(() -> stock.provide(SEGMENT + 1));
                startAsleep(stock::stop);
                startAsleep(() -> stock.provide(9 * SEGMENT));
                startAsleep(() -> stock.discardBefore(0, new Cursors(0), 0));
                disk.calls("");
            });
            stock.provide(3 * SEGMENT);
            others.get(0).result();
            others.get(1).result();
            assertInstanceOf(IllegalStateException.class, others.get(2).thrown());
            assertInstanceOf(IllegalStateException.class, others.get(3).thrown());
            stock.provide(3 * SEGMENT);
            assertEquals(List.of(), disk.calls(".*"));
        }
    }

    @Test
    void aLastSegmentThatHasBeenPaddedKeepsItsRecords() throws IOException {
        openWith(5).close();
        Logs.cut(segment(1), SEGMENT + 9);
        try (WriteAheadLog log = open()) {
            commit(log, quarter(5));
            assertEquals(quarters(0, 6), records(log));
        }
    }

    private void startAsleep(Background.Action action) {
        others.add(Background.run(action).asleep());
    }
}
