package io.latchwork.groupclog;

import static io.latchwork.groupclog.SegmentTest.PAGE_BYTES;
import static io.latchwork.groupclog.SegmentTest.pages;
import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupclog.HorizonFile.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** What a directory lists as durable, and what it does when its files are tampered with while it is open. */
class LostFilesTest {
    private static final long SEGMENT = 32L * PAGE_BYTES * 4;
    private static final List<Run> LISTED = List.of(new Run(0, 1, 3), new Run(32, 1, 4));

    @TempDir
    Path scratch;

    private Path directory;
    private Path horizonFile;
    private DirectoryStore store;

    @BeforeEach
    void syncTwoSegments() throws IOException {
        directory = scratch.toRealPath().resolve("xact");
        horizonFile = directory.resolve(HorizonFile.NAME);
        store = DirectoryStore.open(directory, PAGE_BYTES);
        store.write(0, pages(3));
        store.write(32, pages(4));
        store.sync();
    }

    @AfterEach
    void closingLeavesNoFileOpen() throws IOException {
        store.close();
        SegmentTest.assertNothingOpenIn(scratch);
    }

    private void reopen(boolean readOnly) throws IOException {
        store.close();
        store = DirectoryStore.open(directory, readOnly, PAGE_BYTES);
    }

    private void assertSaved(long horizon, List<Run> runs) throws IOException {
        Path copy = Files.write(scratch.resolve("copy"), Files.readAllBytes(horizonFile));
        try (HorizonFile saved = HorizonFile.open(copy, true)) {
            assertEquals(List.of(horizon, runs), List.of(saved.horizon(), saved.runs()));
        }
    }

    private void assertSegments(String... names) {
        List<String> expected =
                Stream.concat(Stream.of(names), Stream.of(HorizonFile.NAME)).toList();
        assertEquals(Set.copyOf(expected), Set.of(directory.toFile().list()));
    }

    private List<Executable> changes() {
        return List.of(() -> store.write(1, pages(1)), () -> store.discardBefore(32), () -> store.saveHorizon(9));
    }

    @Test
    void consecutivePagesWithTheSameCountAreOneRun() throws IOException {
        for (long page : new long[] {1, 2, 30, 31, 33, 96}) {
            store.write(page, pages(4));
        }
        assertSaved(0, LISTED);
        store.sync();
        List<Run> runs =
                List.of(new Run(0, 1, 3), new Run(1, 2, 4), new Run(3, 27, 0), new Run(30, 4, 4), new Run(96, 1, 4));
        assertSaved(0, runs);
        reopen(false);
        FileTime untouched = FileTime.fromMillis(1_000_000);
        Files.setLastModifiedTime(horizonFile, untouched);
        store.write(96, pages(4));
        store.sync();
        assertSaved(0, runs);
        assertEquals(untouched, Files.getLastModifiedTime(horizonFile), "an unchanged list is not written");
    }

    @Test
    void aHorizonFileThatIsRemovedOrOverwrittenIsReportedOnceAndWrittenAgain() throws Throwable {
        byte[] older = Files.readAllBytes(horizonFile);
        store.saveHorizon(5);
        for (Executable notices : List.<Executable>of(store::sync, () -> store.saveHorizon(9))) {
            Files.delete(horizonFile);
            store.write(0, pages(3));
            assertRefused(IOException.class, HorizonFile.NAME + ": removed", notices);
            assertSaved(5, LISTED);
            for (byte[] bytes : List.of(new byte[0], pages(9, 9, 9, 9, 9), new byte[101], older)) {
                Files.write(horizonFile, bytes);
                assertRefused(IOException.class, HorizonFile.NAME + ": overwritten", notices);
                assertSaved(5, LISTED);
            }
            notices.execute();
        }
        assertSaved(9, LISTED);
    }

    @Test
    void aHorizonFileThatIsReplacedMayBeAnotherWritersAndStopsEveryChange() throws IOException {
        Files.copy(Files.move(horizonFile, scratch.resolve("away")), horizonFile);
        for (Executable change : changes()) {
            assertRefused(IOException.class, HorizonFile.NAME + ": replaced", change);
        }
        assertRefused(IOException.class, HorizonFile.NAME + ": replaced", store::sync);
        assertSaved(0, LISTED);
        assertSegments("0000", "0001");
    }

    @Test
    void aDirectoryThatIsReplacedStopsEveryChangeUntilItIsBack() throws Throwable {
        Path away = Files.move(directory, scratch.resolve("away"));
        Files.createDirectory(directory);
        for (Executable change : changes()) {
            assertRefused(IOException.class, "xact: replaced", change);
        }
        assertRefused(IOException.class, "xact: replaced", store::sync);
        assertFalse(store.mayHaveLostWrites());
        Files.move(away, directory, StandardCopyOption.REPLACE_EXISTING);
        for (Executable change : changes()) {
            change.execute();
        }
        assertSaved(9, LISTED.subList(1, 2));
    }

    @Test
    void theFirstLossIsReportedAndTheOtherSegmentsAreStillSynced() throws IOException {
        store.write(64, pages(5));
        Files.delete(directory.resolve("0000"));
        Files.delete(directory.resolve("0001"));
        Files.delete(horizonFile);
        IOException loss = assertRefused(IOException.class, "0000: removed", store::sync);
        assertEquals(1, loss.getSuppressed().length);
        assertTrue(loss.getSuppressed()[0].getMessage().contains(HorizonFile.NAME));
        assertFalse(store.mayHaveLostWrites());
        assertSaved(0, List.of(LISTED.get(0), LISTED.get(1), new Run(64, 1, 5)));
    }

    @Test
    void aReaderChangesAndRepairsNothing() throws IOException {
        store.write(1, pages(1));
        reopen(true);
        assertTrue(store.isReadOnly());
        assertEquals(directory.toString(), store.toString());
        for (Executable change : changes()) {
            assertRefused(IOException.class, "only to be read", change);
        }
        store.sync();
        assertSaved(0, LISTED);
        Files.write(horizonFile, new byte[5]);
        store.sync();
        assertArrayEquals(new byte[5], Files.readAllBytes(horizonFile));
        Files.delete(horizonFile);
        assertRefused(IOException.class, HorizonFile.NAME + ": removed", store::sync);
        reopen(true);
        store.sync();
        assertFalse(Files.exists(horizonFile));
    }

    @Test
    void onlyAWriterGivesAnEmptyHorizonFileItsHeader() throws IOException {
        store.close();
        Files.delete(directory.resolve("0000"));
        Files.delete(directory.resolve("0001"));
        Files.write(horizonFile, new byte[0]);
        reopen(true);
        DirectoryStore.open(directory, true, PAGE_BYTES).close();
        assertEquals(0, Files.size(horizonFile));
        reopen(false);
        store.sync();
        assertEquals(32, Files.size(horizonFile));
        store.discardBefore(0);
        assertSegments();
    }

    @Test
    void segmentsBelowTheHorizonMayBeMissingAndNoOthers() throws IOException {
        store.saveHorizon(SEGMENT - 1);
        Path away = Files.move(directory.resolve("0000"), scratch.resolve("away"));
        assertRefused(IOException.class, "0000: removed", () -> reopen(false));
        Files.move(away, directory.resolve("0000"));
        reopen(false);
        store.saveHorizon(SEGMENT);
        store.discardBefore(32);
        assertSaved(SEGMENT, LISTED); // a full disk may have no room for a new list
        reopen(false);
        assertSegments("0001");
        assertEquals(32, store.lastPage());
    }

    @Test
    void anEmptySegmentIsLeftOnlyInPlaceOfAllOthers() throws IOException {
        store.write(96, pages(1));
        store.saveHorizon(2 * SEGMENT);
        store.discardBefore(64);
        assertSegments("0003");
        store.saveHorizon(4 * SEGMENT);
        store.discardBefore(128);
        assertSegments("0004");
        reopen(false);
        assertEquals(-1, store.lastPage());
    }

    @Test
    void aPageThatIsTakenBackIsListedLowerBeforeItIsWritten() throws IOException {
        store.write(32, pages(2));
        assertSaved(0, List.of(LISTED.get(0), new Run(32, 1, 2)));
    }

    @Test
    void closingLetsGoOfASegmentThatIsGoneOnlyOnceEveryPageIsWritten() throws IOException {
        CommitLog log = CommitLog.builder().pageBytes(PAGE_BYTES).open(store);
        log.setStatus(9, XidStatus.COMMITTED);
        Path away = Files.move(directory.resolve("0000"), scratch.resolve("away"));
        assertRefused(IOException.class, "0000: removed", log::close);
        Files.move(away, directory.resolve("0000"));
        away = Files.move(directory.resolve("0001"), away);
        assertRefused(IOException.class, "0001: removed", log::checkpoint);
        assertRefused(IOException.class, "0001: removed", log::close);
        Files.move(away, directory.resolve("0001"));
        try (CommitLog again =
                CommitLog.builder().pageBytes(PAGE_BYTES).open(DirectoryStore.open(directory, PAGE_BYTES))) {
            assertTrue(again.didCommit(9));
        }
    }

    @Test
    void aFailedOpenLeavesTheDirectoryFree() throws IOException {
        store.close();
        byte[] sound = Files.readAllBytes(horizonFile);
        Files.write(horizonFile, new byte[5]);
        assertRefused(IOException.class, "damaged", () -> reopen(true));
        assertRefused(IOException.class, "damaged", () -> reopen(false));
        Files.write(horizonFile, sound);
        reopen(false);
        assertEquals(32, store.lastPage());
    }

    @Test
    void aHorizonFileThatCannotBeWrittenAgainMayBePutBack() throws IOException {
        Path away = Files.move(horizonFile, scratch.resolve("away"));
        Files.createSymbolicLink(horizonFile, scratch.resolve("nowhere"));
        assertRefused(IOException.class, HorizonFile.NAME, store::sync);
        Files.move(away, horizonFile, StandardCopyOption.REPLACE_EXISTING);
        store.saveHorizon(9);
        assertSaved(9, LISTED);
    }
}
