package io.latchwork.wal;

import static io.latchwork.wal.Frames.HEADER_BYTES;
import static io.latchwork.wal.Logs.SEGMENT;
import static io.latchwork.wal.Logs.appendAll;
import static io.latchwork.wal.Logs.commit;
import static io.latchwork.wal.Logs.quarters;
import static io.latchwork.wal.Logs.records;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Flushes, tails and discards of many bytes, records and segments, and positions and runs that are far from zero. */
class LargeLogsTest extends OnAWatchedDisk {
    private static final FileTime LONG_AGO = FileTime.fromMillis(0);
    private static final Path THREAD_IO = Path.of("/proc/thread-self/io");

    @Test
    void aTailOfOneHugeRecordIsWrittenAgainInFull() throws IOException {
        assertTailIsWrittenAgain(24 << 20, 1, 66 << 20);
    }

    @Test
    void aTailOfManyRecordsAndSegmentsIsWrittenAgainInFull() throws IOException {
        assertTailIsWrittenAgain(8192, 70_000, 17);
    }

    @Test
    void aLargeRecordThatIsTornAnywhereIsDropped() throws IOException {
        int length = 5 << 20;
        WriteAheadLog log = Logs.small().segmentBytes(6 << 20).open(disk.directory);
        commit(log, "kept");
        log.append(new byte[length]);
        disk.failAt("sync 0.wal");
        assertThrows(IOException.class, log::close);
        int start = HEADER_BYTES + "kept".length();
        for (int at : List.of(0, 1 << 8, 1 << 16, 1 << 20, length / 2, length - 1)) {
            Logs.flip(segment(0), start + HEADER_BYTES + at);
            assertEquals(start, recoveredEnd(), "torn at " + at);
            Logs.flip(segment(0), start + HEADER_BYTES + at);
        }
        assertEquals(start + HEADER_BYTES + length, recoveredEnd());
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void hundredsOfSegmentsAreMadeSyncedRecycledAndFreedAtOnce() throws IOException {
        int many = 260;
        SyncedFiles synced = new SyncedFiles(disk);
        disk.watch(call -> {
            disk.calls("");
            synced.see(call);
        });
        try (WriteAheadLog log = Logs.small().spareSegments(many).open(disk.directory)) {
            for (String letter : List.of("a", "b")) {
                log.discardBefore(log.end());
                String record = letter.repeat(many * SEGMENT);
                commit(log, record);
                synced.assertHoldAllOf(log, letter);
                assertEquals(List.of(record), records(log));
            }
            assertEquals(many, log.statistics().segmentsRecycled());
            assertEquals(many + 1, log.statistics().segmentsCreated());
        }
        try (WriteAheadLog log = Logs.small().spareSegments(0).open(disk.directory)) {
            log.discardBefore(log.end());
            assertEquals(Set.of(2L * many), Segments.list(disk.real));
            commit(log, "small again");
            synced.assertHoldAllOf(log, "at last");
        }
    }

    /** From 2^39 on it is the number of the segment that outgrows an int. */
    @Test
    void positionsSegmentNumbersAndRunsPassEachPowerOfTwo() throws IOException {
        open().close();
        int[] runs = {1 << 7, 1 << 8, 1 << 15, 1 << 16, 1 << 24, 1 << 30};
        int[] powers = {24, 31, 32, 39, 40, 62};
        for (int i = 0; i < powers.length; i++) {
            long start = (1L << powers[i]) - 2 * SEGMENT;
            jumpTo(start, runs[i] - 2);
            byte[] mark = Files.readAllBytes(mark());
            for (int first : List.of(0, 12)) {
                try (WriteAheadLog log = open()) {
                    appendAll(log, quarters(first, first + 12));
                }
                Files.write(mark(), mark);
            }
            try (WriteAheadLog log = open()) {
                assertEquals(start + 24 * 64, log.end());
                assertEquals(quarters(0, 24), records(log));
                log.discardBefore(start + 13 * 64);
                appendAll(log, quarters(24, 36));
            }
            try (WriteAheadLog log = WriteAheadLog.openReadOnly(disk.directory)) {
                assertEquals(quarters(13, 36), records(log));
            }
            disk.calls("");
        }
    }

    @Test
    void aRecordOfADistantRunIsNotTakenForOneOfThis() {
        byte[] header = new byte[HEADER_BYTES];
        new Frames(7, 1).writeHeader(header, 0, 0, 0);
        for (int distance : List.of(0, 1 << 8, 1 << 16, 1 << 24)) {
            assertEquals(distance == 0, new Frames(7, 1 + distance).isOfThisRun(header));
        }
    }

    /** After a failed sync Linux shows bytes that it will never save, and one flush may be of any size. */
    private void assertTailIsWrittenAgain(int segmentBytes, int count, int length) throws IOException {
        Set<String> syncs = new HashSet<>();
        disk.watch(call -> syncs.addAll(disk.calls("sync .*wal")));
        byte[] record = new byte[length];
        for (int at = 0; at < length; at += 7) {
            record[at] = (byte) (at % 251 + 1);
        }
        WriteAheadLog.Builder builder = Logs.small().segmentBytes(segmentBytes).bufferBytes(4 << 20);
        long end = (long) count * (HEADER_BYTES + length);
        byte[] mark;
        try (WriteAheadLog log = builder.open(disk.directory)) {
            mark = Files.readAllBytes(mark());
            for (int i = 0; i < count; i++) {
                log.append(record);
            }
        }
        Files.write(mark(), mark);
        Set<Long> numbers = Segments.list(disk.real);
        for (long number : numbers) {
            Files.setLastModifiedTime(segment(number), LONG_AGO);
        }
        syncs.clear();
        assertEquals(end, recoveredEnd());
        assertEquals(numbers.size(), syncs.size(), "segments that a reader has synced");

        syncs.clear();
        long before = bytesWritten();
        try (WriteAheadLog log = builder.open(disk.directory)) {
            long written = bytesWritten() - before;
            assertTrue(before < 0 || written >= end, written + " bytes of " + end + " were written again");
            assertEquals(numbers.size(), syncs.size(), "segments that a writer has synced");
            for (long number : numbers) {
                assertNotEquals(LONG_AGO, Files.getLastModifiedTime(segment(number)), "segment " + number);
            }
            assertEquals(end, log.durablePosition());
            log.replay(0, (position, found) -> assertArrayEquals(record, found));
        }
    }

    /** Returns how many bytes this thread has written, or -1 if the system does not say. */
    private static long bytesWritten() throws IOException {
        for (String line : Files.isReadable(THREAD_IO) ? Files.readAllLines(THREAD_IO) : List.<String>of()) {
            if (line.startsWith("wchar: ")) {
                return Long.parseLong(line.substring("wchar: ".length()));
            }
        }
        return -1;
    }

    private long recoveredEnd() throws IOException {
        try (WriteAheadLog log = WriteAheadLog.openReadOnly(disk.directory)) {
            return log.end();
        }
    }

    /** Makes it look as if so many runs had written and discarded everything below a position. */
    private void jumpTo(long position, int run) throws IOException {
        long salt;
        try (LogDirectory directory = LogDirectory.open(disk.directory, false, SEGMENT)) {
            salt = directory.controlAsFound().frames().salt();
        }
        try (OpenFile file = new OpenFile(disk.directory.resolve(Control.FILE_NAME))) {
            new Control(SEGMENT, new Frames(salt, run), position, position).saveTo(file);
        }
    }

    private Path mark() {
        return disk.real.resolve(DurableMark.FILE_NAME);
    }
}
