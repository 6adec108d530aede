package io.latchwork.groupclog;

import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.latchwork.groupclog.HorizonFile.Run;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Many segments, long lists of pages and full pages, and back to few. */
class LargeDirectoriesTest {
    private static final int PAGE_BYTES = Long.BYTES;

    @TempDir
    Path directory;

    @Test
    void oneSyncCoversHundredsOfSegmentsAndOneDiscardFreesThem() throws IOException {
        long[] numbers = LongStream.concat(
                        LongStream.range(0, 260),
                        LongStream.of(16, 26, 27, 31, 32).flatMap(bit -> LongStream.of((1L << bit) - 1, 1L << bit)))
                .toArray();
        long last = numbers[numbers.length - 1];
        try (PageStore store = DirectoryStore.open(directory, PAGE_BYTES)) {
            for (long number : numbers) {
                store.write(number * Segment.PAGES, pageOf(number));
            }
            store.sync();
        }
        try (HorizonFile list = HorizonFile.open(directory.resolve(HorizonFile.NAME), true)) {
            assertArrayEquals(
                    numbers,
                    list.runs().stream()
                            .mapToLong(run -> run.firstPage() / Segment.PAGES)
                            .toArray());
        }
        try (PageStore store = DirectoryStore.open(directory, PAGE_BYTES)) {
            byte[] found = new byte[PAGE_BYTES];
            for (long number : numbers) {
                store.read(number * Segment.PAGES, found);
                assertArrayEquals(pageOf(number), found);
            }
            store.discardBefore(last * Segment.PAGES);
        }
        for (long number : numbers) {
            assertEquals(number == last, Files.exists(directory.resolve("%04X".formatted(number))));
        }
        try (PageStore store = DirectoryStore.open(directory, PAGE_BYTES)) {
            assertEquals(last * Segment.PAGES, store.lastPage());
        }
    }

    @Test
    void theListOfPagesGrowsAndShrinks() throws IOException {
        Path file = Files.createFile(directory.resolve(HorizonFile.NAME));
        for (int length : List.of(1, 300, 70_000, 65_536, 256, 0, 2)) {
            List<Run> runs = LongStream.range(0, length)
                    .mapToObj(i -> new Run(i << 17, (int) i + 1, (int) (i % 32_769)))
                    .toList();
            try (HorizonFile list = HorizonFile.open(file, false)) {
                list.write((long) length << 31, runs);
            }
            try (HorizonFile list = HorizonFile.open(file, true)) {
                assertFalse(list.wasEmpty());
                assertEquals((long) length << 31, list.horizon());
                assertEquals(runs, list.runs());
            }
        }
    }

    @Test
    void oneStatusIsMissedOnAPageOfAnyFullness() throws IOException {
        for (int statuses : List.of(1 << 7, 1 << 8, 1 << 15)) {
            byte[] page = new byte[Page.STANDARD_BYTES];
            Arrays.fill(page, 0, statuses / Page.XIDS_PER_BYTE, (byte) 0b01_01_01_01);
            Path folder = directory.resolve("of " + statuses);
            try (PageStore store = PageStore.inDirectory(folder)) {
                store.write(0, page);
                store.sync();
            }
            page[0] = 0b01_01_01_00;
            Files.write(folder.resolve("0000"), page);
            try (PageStore store = PageStore.inDirectory(folder)) {
                assertRefused(IOException.class, "had " + statuses + " in it", () -> store.read(0, page));
            }
        }
    }

    private static byte[] pageOf(long segment) {
        return ByteBuffer.allocate(PAGE_BYTES).putLong(segment + 1).array();
    }
}
