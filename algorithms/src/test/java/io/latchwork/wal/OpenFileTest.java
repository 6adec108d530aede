package io.latchwork.wal;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenFileTest {
    @Test
    void readsAndWritesGoWhereTheyAreToldEvenAfterAFailedRead(@TempDir Path directory) throws IOException {
        Random random = new Random(1);
        byte[] expected = new byte[8];
        Path path = Files.write(directory.resolve("file"), expected);
        try (OpenFile file = new OpenFile(path)) {
            for (int step = 0; step < 400; step++) {
                int at = random.nextInt(6);
                int length = 1 + random.nextInt(2);
                byte[] bytes = new byte[length + 1];
                if (step % 10 == 0) {
                    assertThrows(EOFException.class, () -> file.read(at, new byte[9], 9 - at));
                } else if (random.nextBoolean()) {
                    random.nextBytes(bytes);
                    file.write(at, bytes, 1, length);
                    System.arraycopy(bytes, 1, expected, at, length);
                } else {
                    file.read(at, bytes, length);
                    assertArrayEquals(Arrays.copyOfRange(expected, at, at + length), Arrays.copyOf(bytes, length));
                }
            }
            assertThrows(EOFException.class, () -> file.read(0, new byte[9], 9));
            file.write(9, new byte[] {7}, 0, 1);
        }
        expected = Arrays.copyOf(expected, 10);
        expected[9] = 7;
        assertArrayEquals(expected, Files.readAllBytes(path));
    }

    @Test
    void aLargeWriteTouchesNoMoreThanItsOwnBytes(@TempDir Path directory) throws IOException {
        byte[] bytes = new byte[3 << 20];
        new Random(1).nextBytes(bytes);
        int length = (2 << 20) + 5;
        try (OpenFile file = OpenFile.create(directory.resolve("file"))) {
            file.write(0, bytes, 3, length);
            assertArrayEquals(Arrays.copyOfRange(bytes, 3, 3 + length), Files.readAllBytes(file.path()));
        }
    }
}
