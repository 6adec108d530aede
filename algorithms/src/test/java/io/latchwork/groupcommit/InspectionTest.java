package io.latchwork.groupcommit;

import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The exact losses that a look at the file finds. */
class InspectionTest {
    private Path file;

    @BeforeEach
    void makeTheFile(@TempDir Path folder) throws IOException {
        file = Files.createFile(folder.resolve("wal"));
    }

    private void zero(long position) throws IOException {
        try (RandomAccessFile other = new RandomAccessFile(file.toFile(), "rw")) {
            other.seek(position);
            other.write(0);
        }
    }

    private void cut(long length) throws IOException {
        try (RandomAccessFile other = new RandomAccessFile(file.toFile(), "rw")) {
            other.setLength(length);
        }
    }

    @Test
    void eachOfTheThreeWitnessesIsReadBack() throws IOException {
        byte[] bytes = {9, 9, -3, 0, 9};
        for (int witness : List.of(2, 6, 10)) {
            try (FileStorage storage = FileStorage.open(file, 0)) {
                storage.write(0, bytes, 2, 2);
                storage.write(2, bytes, 2, 2); // the newest at the last look
                storage.sync();
                storage.write(4, new byte[2], 0, 2);
                storage.write(6, bytes, 2, 2); // the first since
                storage.write(8, bytes, 2, 2);
                storage.write(10, bytes, 2, 2); // the newest
                storage.write(12, new byte[3], 0, 3);
                zero(witness);
                assertRefused(IOException.class, "byte " + witness + " has changed", storage::sync);
            }
        }
    }

    @Test
    void aResumedLogFindsAWitnessBeforeItsEndInALongFile() throws IOException {
        byte[] bytes = new byte[10_000];
        bytes[8000] = 1;
        bytes[9500] = 2; // is discarded
        try (FileStorage storage = FileStorage.open(Files.write(file, bytes), 9000)) {
            storage.requireInPlace(true);
            zero(8000);
            assertRefused(IOException.class, "byte 8000 has changed", () -> storage.requireInPlace(true));
        }
    }

    @Test
    void aLossOfZerosShowsInTheLength() throws IOException {
        try (FileStorage storage = FileStorage.open(file, 0)) {
            storage.write(0, new byte[10], 0, 10);
            storage.write(2, new byte[1], 0, 1);
            storage.write(20, new byte[0], 0, 0); // does not make the file longer
            storage.sync();
            cut(9);
            String loss = "shortened from 10 to 9 bytes";
            assertRefused(IOException.class, loss, () -> storage.write(10, new byte[1], 0, 1));
            assertRefused(IOException.class, loss, () -> storage.write(10, new byte[1], 0, 1));
            assertRefused(IOException.class, loss, storage::sync);
            assertRefused(IOException.class, loss, () -> storage.requireInPlace(true));
        }
    }

    @Test
    void aWriteGoesToItsPositionWhereverTheLastOneEnded() throws IOException {
        try (FileStorage storage = FileStorage.open(file, 0)) {
            storage.write(4, new byte[] {5, 6}, 0, 2);
            storage.write(2, new byte[] {3, 4}, 0, 2);
            storage.write(0, new byte[] {1, 2}, 0, 2);
            storage.write(6, new byte[] {7}, 0, 1);
        }
        assertArrayEquals(new byte[] {1, 2, 3, 4, 5, 6, 7}, Files.readAllBytes(file));
    }

    @Test
    void everySyncLooksForAMissingNameUntilItIsBack() throws IOException {
        try (FileStorage storage = FileStorage.open(file, 0)) {
            storage.sync();
            Path away = Files.move(file, file.resolveSibling("away"));
            for (int attempt = 0; attempt < 2; attempt++) {
                assertRefused(IOException.class, "removed or renamed", () -> storage.requireInPlace(false));
            }
            Files.move(away, file);
            storage.requireInPlace(false);

            Files.delete(file);
            storage.requireInPlace(false); // no look is due
            assertRefused(IOException.class, "removed or renamed", () -> storage.requireInPlace(true));
        }
    }

    @Test
    void afterABurstThereIsAtMostOneLookInTenMilliseconds() throws IOException {
        long start = System.nanoTime();
        int looks = 0;
        try (FileStorage storage = FileStorage.open(file, 0)) {
            storage.write(0, new byte[1], 0, 1);
            cut(0);
            for (int sync = 0; sync < 200; sync++) {
                try {
                    storage.sync();
                    storage.requireInPlace(false);
                } catch (IOException noticed) {
                    looks++;
                }
            }
        }
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        assertTrue(looks >= 100 && looks <= 102 + millis / 10, looks + " looks in " + millis + " ms");
    }

    @Test
    void aWriteGoesToItsPositionAfterOneThatFailed() throws IOException {
        try (FileStorage storage = FileStorage.open(file, 0)) {
            storage.write(0, new byte[2], 0, 2);
            storage.sync();
            cut(1);
            assertRefused(IOException.class, "shortened", () -> storage.write(9, new byte[1], 0, 1));
            cut(2);
            storage.write(2, new byte[] {3}, 0, 1);
            assertThrows(IndexOutOfBoundsException.class, () -> storage.write(9, new byte[0], 0, 1));
            storage.write(3, new byte[] {4}, 0, 1);
            assertThrows(IndexOutOfBoundsException.class, () -> storage.write(4, new byte[0], 0, 1));
            storage.write(5, new byte[] {6}, 0, 1);
        }
        assertArrayEquals(new byte[] {0, 0, 3, 4, 0, 6}, Files.readAllBytes(file));
    }

    @Test
    void aShortenedFileIsReportedWithBothLengths() throws IOException {
        try (FileStorage storage = FileStorage.open(Files.write(file, new byte[] {1, 2}), 2)) {
            cut(1);
            assertRefused(IOException.class, "from 2 to 1 bytes", storage::sync);
            assertRefused(IOException.class, "from 2 to 1 bytes", () -> storage.requireInPlace(true));
        }
    }
}
