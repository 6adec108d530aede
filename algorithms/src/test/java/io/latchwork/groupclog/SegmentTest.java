package io.latchwork.groupclog;

import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a segment knows of its file, and when it asks for a sync. */
class SegmentTest {
    static final int PAGE_BYTES = 16;
    /** Every change from outside gets this time, so that no test depends on the resolution of the clock. */
    private static final FileTime LONG_AGO = FileTime.fromMillis(1_000_000);

    private Path path;

    @BeforeEach
    void name(@TempDir Path directory) {
        path = directory.resolve("0000");
    }

    @AfterEach
    void noCallLeavesTheFileOpen() throws IOException {
        assertNothingOpenIn(path.getParent());
    }

    static void assertNothingOpenIn(Path scratch) throws IOException {
        File[] descriptors = new File("/proc/self/fd").listFiles(); // null except on Linux
        for (File descriptor : descriptors == null ? new File[0] : descriptors) {
            Path file = descriptor.getCanonicalFile().toPath();
            assertFalse(file.startsWith(scratch.toRealPath()), file + " is still open");
        }
    }

    /** Returns pages with so many statuses each, of all three kinds. */
    static byte[] pages(int... counts) {
        byte[] bytes = new byte[counts.length * PAGE_BYTES];
        for (int page = 0; page < counts.length; page++) {
            for (int xid = 0; xid < counts[page]; xid++) {
                bytes[page * PAGE_BYTES + xid / 4] |= (byte) ((1 + xid % 3) << (2 * (xid % 4)));
            }
        }
        return bytes;
    }

    private void fileHas(int... counts) throws IOException {
        Files.setLastModifiedTime(Files.write(path, pages(counts)), LONG_AGO);
    }

    private Segment adopted(int... listed) throws IOException {
        Segment segment = new Segment(path, PAGE_BYTES, listed);
        segment.adopt();
        return segment;
    }

    private static byte[] read(Segment segment, int page) throws IOException {
        byte[] bytes = new byte[PAGE_BYTES];
        segment.read(page, bytes);
        return bytes;
    }

    /** Checks it twice, of which the second must find nothing to do. */
    private static void assertSyncs(int expected, Segment segment, int... durable) throws IOException {
        int[] syncs = {0};
        segment.check(file -> syncs[0]++);
        assertEquals(expected, syncs[0]);
        segment.check(file -> syncs[0]++);
        assertEquals(expected, syncs[0]);
        assertArrayEquals(durable, segment.durableCounts());
    }

    @Test
    void whatIsListedOwesNoSync() throws IOException {
        assertSyncs(0, adopted());
        assertFalse(Files.exists(path));
        fileHas(3, 0, 64);
        Segment segment = adopted(3, 0, 64);
        int[] counts = {3, 0, 64, 0};
        for (int page = 0; page < counts.length; page++) {
            assertArrayEquals(pages(counts[page]), read(segment, page));
        }
        assertSyncs(0, segment, 3, 0, 64);
    }

    @Test
    void whatAnEarlierRunDidNotListOwesOne() throws IOException {
        fileHas(3, 5);
        assertSyncs(1, adopted(3), 3, 5);
        Segment segment = adopted(3, 4);
        read(segment, 1);
        assertSyncs(1, segment, 3, 5);
    }

    @Test
    void aWriteOwesOneEvenIfTheFilesTimeStandsStill() throws IOException {
        fileHas(3);
        Segment segment = adopted(3);
        segment.write(2, pages(64));
        Files.setLastModifiedTime(path, LONG_AGO);
        assertArrayEquals(pages(3, 0, 64), Files.readAllBytes(path));
        assertArrayEquals(new int[] {3}, segment.durableCounts());
        assertSyncs(1, segment, 3, 0, 64);
    }

    @Test
    void aSyncCoversNeitherALaterWriteNorItsOwnFailure() throws IOException {
        fileHas(3);
        Segment segment = adopted();
        assertRefused(
                IOException.class,
                "injected",
                () -> segment.check(file -> {
                    throw new IOException("injected");
                }));
        assertArrayEquals(new int[0], segment.durableCounts());
        segment.check(file -> {
            segment.write(0, pages(4));
            Files.setLastModifiedTime(path, LONG_AGO);
        });
        assertArrayEquals(new int[] {3}, segment.durableCounts());
        assertSyncs(1, segment, 4);
    }

    @Test
    void pagesThatAnotherHasAddedAreLearnedAndSynced() throws IOException {
        Segment checked = adopted();
        Segment wasRead = adopted();
        Segment readOnly = adopted();
        fileHas(2, 0);
        assertSyncs(1, checked, 2, 0);
        read(wasRead, 0);
        readOnly.check(null);
        assertEquals(2, checked.pages());
        assertEquals(2, readOnly.pages());
        assertSyncs(1, wasRead, 2, 0);
        fileHas(1, 0);
        for (Segment segment : new Segment[] {checked, wasRead, readOnly}) {
            assertRefused(
                    IOException.class, "page 0 has 1 statuses, although the commit log had 2", () -> read(segment, 0));
        }
    }

    @Test
    void statusesThatWereOnceReadOrWrittenMustStay() throws IOException {
        fileHas(5, 5);
        Segment segment = adopted(1, 1);
        read(segment, 0);
        segment.write(1, pages(6));
        fileHas(4, 6);
        assertRefused(IOException.class, "page 0 has 4", () -> read(segment, 0));
        fileHas(5, 5);
        assertRefused(IOException.class, "page 1 has 5", () -> read(segment, 1));
        assertRefused(IOException.class, "page 1 has 5", () -> segment.check(file -> {}));
    }

    @Test
    void aLostFileIsNamedByEveryCallAndNeverWrittenTo() throws IOException {
        Segment segment = adopted();
        segment.write(1, pages(1));
        Path away = Files.move(path, path.resolveSibling("away"));
        assertLost(segment, "removed");
        assertFalse(Files.exists(path));
        Files.copy(away, path);
        assertLost(segment, "replaced");
        Files.move(away, path, StandardCopyOption.REPLACE_EXISTING);
        assertArrayEquals(pages(1), read(segment, 1));
        fileHas(0);
        assertLost(segment, "shortened to 16 bytes");
        assertEquals(PAGE_BYTES, Files.size(path));
        Files.write(path, Arrays.copyOf(pages(0, 1), 2 * PAGE_BYTES + 1));
        assertLost(segment, "its 33 bytes are not a whole number");
        fileHas(new int[33]);
        assertLost(segment, "its 528 bytes are more than a segment");
        Files.delete(path);
        Files.createDirectory(path);
        assertLost(segment, "not a regular file");
    }

    private static void assertLost(Segment segment, String how) {
        assertRefused(IOException.class, "0000: " + how, () -> read(segment, 0));
        assertRefused(IOException.class, "0000: " + how, () -> segment.write(2, pages(1)));
        assertRefused(IOException.class, "0000: " + how, () -> segment.check(null));
    }

    @Test
    void aFileThatHeldNothingMayBeReplaced() throws IOException {
        fileHas();
        Segment segment = adopted();
        Files.move(path, path.resolveSibling("away"));
        segment.write(0, pages(1));
        assertSyncs(1, segment, 1);
    }

    @Test
    void onlyAWriteOfFewerStatusesLowersWhatIsDurable() throws IOException {
        fileHas(5, 5);
        Segment segment = adopted(5, 5);
        assertTrue(segment.mayHaveMoreThan(1, pages(5)), "an earlier run may have written more than it listed");
        segment.read(1, new byte[pages(5).length]);
        segment.write(0, pages(5));
        assertFalse(segment.mayHaveMoreThan(0, pages(5)));
        assertFalse(segment.mayHaveMoreThan(1, pages(5)));
        assertFalse(segment.mayHaveMoreThan(1, pages(6)));
        assertFalse(segment.mayHaveMoreThan(2, pages(1)));
        segment.expectNoMoreThan(1, pages(6));
        segment.expectNoMoreThan(2, pages(1));
        segment.expectNoMoreThan(0, pages(4));
        assertTrue(segment.mayHaveMoreThan(0, pages(4)));
        assertArrayEquals(new int[] {4, 5}, segment.durableCounts());
    }

    @Test
    void reasonsForASyncDoNotCancelEachOther() throws IOException {
        for (boolean reads : new boolean[] {true, false}) {
            fileHas(3, 5);
            Segment segment = adopted(2);
            if (reads) {
                read(segment, 0);
            } else {
                segment.write(0, pages(3));
            }
            fileHas(3, 5);
            assertSyncs(1, segment, 3, 5);
        }
    }

    @Test
    void aWriteThatFailsCountsNoPage() throws IOException {
        Segment segment = adopted();
        assertThrows(IndexOutOfBoundsException.class, () -> segment.write(0, new byte[1]));
        assertEquals(0, segment.pages());
    }
}
