package io.latchwork.wal;

import static io.latchwork.testing.Refusals.assertRefused;
import static io.latchwork.wal.Logs.segment;
import static io.latchwork.wal.Logs.text;
import static io.latchwork.wal.WrittenRecords.write;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordReaderTest {
    /** As a log's second record, after one of 14 bytes, it lies from 30 to 116, in three segments. */
    private static final String LONG = "0123456789".repeat(7);

    private static final String FIRST = "fourteen bytes";

    @TempDir
    private Path directory;

    @Test
    void itOpensNoSegmentThatItDoesNotNeedAndDoesNotTakeOneThatItCannotOpenForTheEnd() throws IOException {
        Files.createDirectory(segment(directory, 1));
        try (RecordReader reader = write(directory, "8 bytes.", "");
                RecordReader last = reader.at(24)) {
            assertEquals("", text(last.next(40)));
            assertThrows(FileNotFoundException.class, last::skipIfWhole);
        }
    }

    @Test
    void recordsCrossSegmentsWhoseFilesMayBeTooLong() throws IOException {
        try (RecordReader reader = write(directory, FIRST, LONG);
                RecordReader second = reader.at(30);
                RecordReader recovering = reader.at(0)) {
            Files.write(segment(directory, 0), new byte[9], APPEND);
            assertEquals(LONG, text(second.next(116)));
            assertEquals(FIRST, text(reader.next(116)));
            assertEquals(LONG, text(reader.next(116)));
            assertTrue(recovering.skipIfWhole());
            assertTrue(recovering.skipIfWhole());
            assertFalse(recovering.skipIfWhole());
            assertEquals(116, recovering.position());
        }
    }

    @Test
    void nothingPastTheDurablePositionIsReadOrBelieved() throws IOException {
        try (RecordReader reader = write(directory, "a", "b", "?");
                RecordReader second = reader.at(17)) {
            assertFalse(second.isAtRecord(32));
            assertFalse(second.isAtRecord(33));
            assertEquals("b", text(second.next(34)));
            write(directory, "a", "b", "changed").close();
            assertEquals("changed", text(second.next(57)));
        }
    }

    @Test
    void damageNamesTheRecordAndItsFilesAndEndsARecovery() throws IOException {
        assertDamage(29, 0, "0 of the log, which is byte 0 of this file");
        assertDamage(31, 30, "30 of the log, which is byte 30 of this file and goes on as far as 0000000000000001.wal");
        assertDamage(99, 30, "30 of the log, which is byte 30 of this file and goes on as far as 0000000000000002.wal");
        assertDamage(
                159, 116, "116 of the log, which is byte 36 of this file and goes on as far as 0000000000000003.wal");
    }

    @Test
    void aLossNamesItsFirstPositionAndEndsARecovery() throws IOException {
        try (RecordReader reader = write(directory, FIRST, LONG);
                RecordReader second = reader.at(30)) {
            Files.delete(segment(directory, 2));
            assertFalse(second.skipIfWhole());
            assertRefused(IOException.class, "2.wal: missing, so position 80 of", () -> second.next(116));
            Logs.cut(segment(directory, 1), 10);
            assertRefused(IOException.class, "1.wal: too short, so position 50 of", () -> second.next(116));
        }
    }

    /** Nothing but its file can see a reader that goes on asking, so the test plants one that counts. */
    @Test
    void aReaderStopsAtTheEndOfAShortFile() throws Exception {
        try (RecordReader reader = write(directory, FIRST)) {
            Logs.cut(segment(directory, 0), 20);
            Field file = RecordReader.class.getDeclaredField("file");
            file.setAccessible(true);
            file.set(reader, new RandomAccessFile(segment(directory, 0).toFile(), "r") {
                private int reads;

                @Override
                public int read(byte[] bytes, int offset, int length) throws IOException {
                    assertTrue(reads++ < 100, "the reads do not end");
                    return super.read(bytes, offset, length);
                }
            });
            assertFalse(reader.skipIfWhole());
            assertRefused(IOException.class, "0.wal: too short, so position 20 of", () -> reader.next(30));
        }
    }

    @Test
    void segmentsMustHoldEverythingBetweenTwoPositionsAndNoMore() throws IOException {
        write(directory, FIRST, LONG).close();
        Segments segments = new Segments(directory, WrittenRecords.SEGMENT);
        segments.requirePresent(0, 120);
        Logs.cut(segment(directory, 2), 10);
        segments.requirePresent(30, 90);
        assertRefused(IOException.class, "2.wal: too short, so position 90 of", () -> segments.requirePresent(30, 91));
    }

    private void assertDamage(int at, long start, String place) throws IOException {
        try (RecordReader first = write(directory, FIRST, LONG, FIRST + FIRST);
                RecordReader reader = first.at(start)) {
            Logs.flip(segment(directory, at / 40), at % 40);
            assertFalse(reader.skipIfWhole());
            assertEquals(
                    segment(directory, start / 40) + ": damaged: the record at position " + place
                            + ", does not match its checksum, and the log was durable to 160",
                    assertThrows(IOException.class, () -> reader.next(160)).getMessage());
        }
    }
}
