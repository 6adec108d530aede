package io.latchwork.groupclog;

import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupclog.HorizonFile.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HorizonFileTest {
    private static final int HEADER_BYTES = 32;
    private static final int MOST_RUNS = 80;

    @TempDir
    Path directory;

    @Test
    void aCrashBeforeTheHeaderLeavesTheOldListAndTheFileStaysSmall() throws IOException {
        Random random = new Random(1);
        Path path = Files.createFile(directory.resolve("live"));
        try (HorizonFile file = HorizonFile.open(path, false)) {
            file.write(0, List.of());
            for (long horizon = 1; horizon <= 100; horizon++) {
                List<Run> before = file.runs();
                byte[] oldBytes = Files.readAllBytes(path);
                List<Run> after = new ArrayList<>();
                for (int runs = random.nextInt(MOST_RUNS); runs > 0; runs--) {
                    after.add(new Run(random.nextLong(), random.nextInt(), random.nextInt()));
                }
                file.write(horizon, after);
                byte[] bytes = Files.readAllBytes(path);
                assertHolds(horizon, after, bytes);
                System.arraycopy(oldBytes, 0, bytes, 0, HEADER_BYTES);
                assertHolds(horizon - 1, before, bytes);
            }
        }
        assertTrue(Files.size(path) <= HEADER_BYTES + 3 * 16 * MOST_RUNS);
    }

    @Test
    void everyByteOfTheListIsChecked() throws IOException {
        Path path = Files.createFile(directory.resolve("live"));
        try (HorizonFile file = HorizonFile.open(path, false)) {
            file.write(3, List.of(new Run(0, 2, 7), new Run(64, 1, 1)));
        }
        byte[] sound = Files.readAllBytes(path);
        assertEquals(HEADER_BYTES + 32, sound.length);
        for (int at = HEADER_BYTES; at < sound.length; at++) {
            byte[] changed = sound.clone();
            changed[at] ^= 1;
            assertRefused(IOException.class, "damaged", () -> assertHolds(3, List.of(), changed));
            byte[] cut = Arrays.copyOf(sound, at);
            assertRefused(IOException.class, "damaged", () -> assertHolds(3, List.of(), cut));
        }
    }

    private void assertHolds(long horizon, List<Run> runs, byte[] bytes) throws IOException {
        try (HorizonFile copy = HorizonFile.open(Files.write(directory.resolve("copy"), bytes), true)) {
            assertEquals(horizon, copy.horizon());
            assertEquals(runs, copy.runs());
        }
    }
}
