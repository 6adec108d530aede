package io.latchwork.groupclog;

import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupclog.HorizonFile.Run;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HorizonFileTest {
    private static final int HEADER_BYTES = 32;
    private static final byte[] MARK = {'L', 'W', 'C', 'L'};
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

    @Test
    void aSoundHeaderThatPointsOutsideTheFileIsDamage() throws IOException {
        assertHolds(7, List.of(), version2(32, 0, 32));
        assertHolds(7, List.of(), version2(48, 0, 48));
        for (byte[] bytes : List.of(
                version2(31, 0, 32),
                version2(33, 0, 32),
                version2(32, -1, 48),
                version2(32, 1, 32),
                version2(32, 0, 40))) {
            assertRefused(IOException.class, "damaged", () -> assertHolds(7, List.of(), bytes));
        }
    }

    @Test
    void version1HasItsOwnLengthOrOneThatAnUpgradeLeft() throws IOException {
        byte[] header = sealed(ByteBuffer.allocate(20).put(MARK).putInt(1).putLong(7));
        for (int length = 1; length <= 50; length++) {
            byte[] bytes = Arrays.copyOf(header, length);
            if (length == 20 || length == 32 || length == 48) {
                assertHolds(7, List.of(), bytes);
                bytes[15]++;
            }
            assertRefused(IOException.class, "damaged", () -> assertHolds(7, List.of(), bytes));
        }
        byte[] future = ByteBuffer.allocate(8).put(MARK).putInt(3).array();
        assertRefused(IOException.class, "format version 3", () -> assertHolds(0, List.of(), future));
    }

    @Test
    void zerosAreANewFileOnlyIfTheyAreExactlyAHeader() {
        for (int length : new int[] {16, 20, 31, 33, 48}) {
            assertRefused(IOException.class, "damaged", () -> assertHolds(0, List.of(), new byte[length]));
        }
    }

    @Test
    void anOlderCopyIsNotIntactAndARewriteStartsFromNothing() throws IOException {
        Path path = Files.createFile(directory.resolve("live"));
        List<Run> first = List.of(new Run(0, 1, 1));
        List<Run> second = List.of(new Run(0, 1, 2));
        try (HorizonFile file = HorizonFile.open(path, false)) {
            List<byte[]> copies = new ArrayList<>();
            // Each differs from the last in its horizon, its list or the place of that.
            for (List<Run> runs : List.of(first, second, first, List.of(new Run(0, 1, 3)), second, first)) {
                file.write(1, runs);
                assertTrue(file.isIntact());
                copies.add(Files.readAllBytes(path));
            }
            byte[] latest = copies.remove(copies.size() - 1);
            for (byte[] older : copies) {
                Files.write(path, older);
                assertFalse(file.isIntact());
            }
            Files.write(path, latest);
            file.write(2, first);
            assertEquals(latest.length, Files.size(path));
            Files.write(path, latest);
            assertFalse(file.isIntact());
            file.rewrite(2, first);
            assertEquals(HEADER_BYTES + 16, Files.size(path));
            assertHolds(2, first, Files.readAllBytes(path));
        }
    }

    @Test
    void aNewListTakesTheFrontIfItJustFits() throws IOException {
        Path path = Files.createFile(directory.resolve("live"));
        try (HorizonFile file = HorizonFile.open(path, false)) {
            for (int count = 0; count < 4; count++) {
                file.write(0, List.of(new Run(0, 1, count)));
            }
        }
        assertEquals(HEADER_BYTES + 2 * 16, Files.size(path));
    }

    @Test
    void readersShareOnlyTheVeryFileThatTheyNamedAndWritersWaitForTheLast() throws IOException {
        Path path = Files.write(directory.resolve("live"), version2(32, 0, 32));
        Path link = Files.createLink(directory.resolve("link"), path);
        try (HorizonFile unrelated = HorizonFile.open(Files.createFile(directory.resolve("other")), true)) {
            HorizonFile first = HorizonFile.open(path, true);
            try (HorizonFile second = HorizonFile.open(path, true)) {
                first.close();
                assertEquals(7, second.horizon());
                assertTrue(second.isIntact());
                assertRefused(IOException.class, "already open", () -> HorizonFile.open(path, false));
                try (HorizonFile linked = HorizonFile.open(link, true)) {
                    Files.delete(path);
                    linked.requireInPlace();
                }
                try (HorizonFile replacement = HorizonFile.open(Files.createFile(path), true)) {
                    assertEquals(0, replacement.horizon());
                }
            }
            HorizonFile.open(link, false).close();
            assertTrue(unrelated.isEmpty());
        }
    }

    /** Returns a file with the horizon 7, whose list has the checksum of an empty one. */
    private static byte[] version2(int listOffset, int runs, int length) {
        ByteBuffer header = ByteBuffer.allocate(length).put(MARK).putInt(2).putLong(7);
        return sealed(header.putInt(listOffset).putInt(runs).putInt(0));
    }

    private static byte[] sealed(ByteBuffer header) {
        CRC32C checksum = new CRC32C();
        checksum.update(header.duplicate().flip());
        byte[] bytes = new byte[header.capacity()];
        header.putInt((int) checksum.getValue()).get(0, bytes);
        return bytes;
    }

    private void assertHolds(long horizon, List<Run> runs, byte[] bytes) throws IOException {
        try (HorizonFile copy = HorizonFile.open(Files.write(directory.resolve("copy"), bytes), true)) {
            assertEquals(horizon, copy.horizon());
            assertEquals(runs, copy.runs());
        }
    }
}
