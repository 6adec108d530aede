package io.latchwork.groupcommit;

import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Real files with long tails, large records and high positions. */
@DisabledOnOs(OS.WINDOWS) // where the gaps in these files would take gigabytes
class LargeLogFilesTest {
    private static final byte[] RECORD = {1, 2, 3, 4};

    private Path file;

    @BeforeEach
    void nameTheFile(@TempDir Path folder) {
        file = folder.resolve("wal");
    }

    /** A power failure may keep any block of an unsynced batch, so a tail that looks unused need not be. */
    @Test
    void resumingDiscardsATailOfAnyLengthWhereverItsOldRecordIs() throws IOException {
        for (long end : List.of(0L, 4096L, (1L << 32) + 1)) {
            for (long tail : List.of(300L, 70_000L, 20L << 20, 1L << 31, 1L << 32)) {
                for (long old : List.of(0L, tail / 3, tail - RECORD.length)) {
                    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
                        bytes.setLength(end + tail);
                        bytes.seek(end + old);
                        bytes.write(RECORD);
                    }
                    try (LogFile log = LogFile.resume(file, end, old == 0 ? 0 : 64)) {
                        assertEquals(end, log.position());
                        assertEquals(end, Files.size(file), "with an old record at " + old + " of " + tail);
                    }
                }
            }
        }
    }

    @Test
    void appendsPreallocationAndWitnessesPassEachPowerOfTwo() throws IOException {
        for (int power : List.of(32, 31, 24, 16, 8)) {
            for (int bufferBytes : List.of(0, 64)) {
                long start = (1L << power) - 6;
                try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
                    bytes.setLength(start);
                    LogFile log = LogFile.resume(file, start, bufferBytes);
                    assertEquals(start + 4, log.append(RECORD));
                    log.preallocate(start + 14);
                    assertEquals(start + 8, log.append(RECORD));
                    assertEquals(start + 12, log.append(RECORD));
                    assertEquals(start + 12, log.sync());
                    assertEquals(start + 14, bytes.length());
                    byte[] found = new byte[14];
                    bytes.seek(start);
                    bytes.readFully(found);
                    assertArrayEquals(new byte[] {1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 4, 0, 0}, found);

                    bytes.seek(start + 8);
                    bytes.write(new byte[4]);
                    assertRefused(IOException.class, "byte " + (start + 11) + " has changed", log::close);
                }
            }
        }
    }

    @Test
    void recordsAndBatchesGrowAndShrinkAroundTheBuffer() throws IOException {
        byte[] source = new byte[5 << 20];
        new Random(1).nextBytes(source);
        for (int bufferBytes : List.of(0, 300, 70_000, 2 << 20)) {
            ByteArrayOutputStream expected = new ByteArrayOutputStream();
            Files.deleteIfExists(file);
            try (LogFile log = LogFile.create(file, bufferBytes)) {
                log.preallocate(1 << 20);
                for (int length : List.of(1, 256, 65_536, (1 << 20) + 1, (4 << 20) + 1, 65_537, 257, 0, 1)) {
                    expected.write(source, length % 97, length);
                    assertEquals(expected.size(), log.append(source, length % 97, length));
                }
                for (int i = 0; i < (bufferBytes == 0 ? 300 : 70_000); i++) {
                    expected.write(source[i]);
                    log.append(source, i, 1);
                }
                assertEquals(expected.size(), log.sync());
                assertEquals(-1, Arrays.mismatch(expected.toByteArray(), Files.readAllBytes(file)));
            }
        }
    }
}
