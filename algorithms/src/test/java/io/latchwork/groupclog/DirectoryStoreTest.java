package io.latchwork.groupclog;

import static io.latchwork.groupclog.CommitLogTest.PAGE;
import static io.latchwork.groupclog.XidStatus.ABORTED;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.groupclog.XidStatus.IN_PROGRESS;
import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.OtherJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DirectoryStoreTest {
    private static final long SEGMENT = 32 * PAGE;

    @TempDir
    Path directory;

    static final class Opener {
        public static void main(String[] arguments) throws IOException {
            CommitLog.open(Path.of(System.getProperty("directory"))).close();
        }
    }

    private List<String> segments() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> !file.endsWith(HorizonFile.NAME))
                    .map(file -> file.getFileName() + ":" + file.toFile().length() / 8192)
                    .sorted()
                    .toList();
        }
    }

    @Test
    void anyXidGoesWherePostgresWouldPutItAndReadingCreatesNothing() throws IOException {
        List<Long> xids = List.of(0L, 2 * PAGE, 0xABCL * SEGMENT + 31 * PAGE, 1L << 40, Long.MAX_VALUE);
        try (CommitLog log = CommitLog.open(directory)) {
            for (long xid : xids) {
                log.setStatus(xid, ABORTED);
            }
            assertEquals(IN_PROGRESS, log.status(5 * SEGMENT));
            assertEquals(IN_PROGRESS, log.status(5 * PAGE));
        }
        assertEquals(List.of("0000:3", "0ABC:32", "100000:1", "7FFFFFFFFFF:32"), segments());
        try (CommitLog log = CommitLog.open(directory)) {
            for (long xid : xids) {
                assertEquals(List.of(ABORTED, IN_PROGRESS), List.of(log.status(xid), log.status(xid ^ 1)));
            }
        }
    }

    @Test
    void truncationFreesWholeFilesAndOutlivesTheProcess() throws IOException {
        long horizon = 2 * SEGMENT + 5;
        try (CommitLog log = CommitLog.open(directory)) {
            log.setStatus(1, COMMITTED);
            log.checkpoint();
            log.setStatus(SEGMENT, COMMITTED);
            log.setStatus(horizon, COMMITTED);
            log.truncateBefore(horizon);
            log.truncateBefore(3);
            assertRefused(IllegalArgumentException.class, "truncated", () -> log.setStatus(SEGMENT, COMMITTED));
        }
        assertEquals(List.of("0002:1"), segments());
        try (CommitLog log = CommitLog.open(directory)) {
            assertEquals(horizon, log.oldestXid());
            assertEquals(COMMITTED, log.status(horizon));
            assertRefused(IllegalArgumentException.class, "truncated", () -> log.status(horizon - 1));
        }
    }

    @Test
    void aDamagedSegmentIsRefusedAndLeftAlone() throws IOException {
        Path segment = Files.write(directory.resolve("0003"), new byte[8193]);
        assertRefused(IOException.class, "0003: its 8193 bytes are not a whole number", this::openAndClose);
        Files.write(segment, new byte[33 * 8192]);
        assertRefused(IOException.class, "more than a segment", this::openAndClose);
        assertRefused(IOException.class, "not a directory", () -> CommitLog.open(segment));
        Files.move(segment, directory.resolve("0003.old"));
        openAndClose();
        assertEquals(List.of("0003.old:33"), segments());
    }

    @Test
    void aSideFileThatIsDamagedOrOfAnotherVersionIsRefused() throws IOException {
        openAndClose();
        Path file = directory.resolve(HorizonFile.NAME);
        byte[] sound = Files.readAllBytes(file);
        for (int at = 0; at < sound.length; at++) {
            byte[] changed = sound.clone();
            changed[at] ^= 2;
            Files.write(file, changed);
            assertRefused(IOException.class, at / 4 == 1 ? "format version" : "damaged", this::openAndClose);
            Files.write(file, Arrays.copyOf(sound, at == 0 ? sound.length + 1 : at));
            assertRefused(IOException.class, "damaged", this::openAndClose);
        }
        Files.write(file, sound);
        openAndClose();
    }

    @Test
    void everyCheckpointSavesItsCounts() throws IOException {
        Path segment = directory.resolve("0000");
        CommitLog log = CommitLog.open(directory);
        log.setStatus(5, COMMITTED);
        log.checkpoint();
        byte[] older = Files.readAllBytes(segment);
        log.setStatus(6, COMMITTED);
        log.checkpoint();
        log.abandon();
        Files.write(segment, older);
        try (PageStore store = PageStore.inDirectory(directory)) {
            assertRefused(IOException.class, "older copy", () -> store.read(0, new byte[8192]));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, SEGMENT, 2 * SEGMENT})
    void anEmptySideFileIsNewOnlyInAnUnusedDirectory(long horizon) throws IOException {
        Path file = Files.createFile(directory.resolve(HorizonFile.NAME)); // as a crash in the first open leaves it
        try (CommitLog log = CommitLog.open(directory)) {
            log.setStatus(1, COMMITTED);
            log.setStatus(SEGMENT, COMMITTED);
            log.checkpoint();
            log.truncateBefore(horizon);
        }
        Files.write(file, new byte[0]);
        assertRefused(IOException.class, HorizonFile.NAME + ": emptied", this::openAndClose);
        assertRefused(IOException.class, HorizonFile.NAME + ": emptied", () -> CommitLog.openReadOnly(directory));
        Files.delete(file);
        openAndClose();
    }

    @Test
    void aHorizonFileThatACrashLeftAsZerosIsANewOne() throws IOException {
        Path file = Files.write(directory.resolve(HorizonFile.NAME), new byte[32]);
        try (CommitLog log = CommitLog.open(directory)) {
            log.setStatus(1, COMMITTED);
        }
        openAndClose();
        Files.write(file, new byte[32]); // now that there is a segment, no crash can have done this
        assertRefused(IOException.class, HorizonFile.NAME + ": emptied", this::openAndClose);
    }

    @Test
    void aLogThatWasTruncatedToNothingGoesOn() throws IOException {
        for (long xid : List.of(SEGMENT, 2 * SEGMENT)) {
            try (CommitLog log = CommitLog.open(directory)) {
                log.truncateBefore(xid);
                assertEquals(List.of(xid, IN_PROGRESS), List.of(log.firstUnusedXid(), log.status(xid)));
                log.setStatus(xid, COMMITTED);
            }
        }
        assertEquals(List.of("0002:1"), segments());
    }

    @Test
    void aLinkThatIsPointedElsewhereIsNoticed() throws IOException {
        Path first = Files.createDirectory(directory.resolve("first"));
        Path link = Files.createSymbolicLink(directory.resolve("link"), first);
        try (CommitLog log = CommitLog.open(link)) {
            log.setStatus(5, COMMITTED);
            Files.delete(link);
            assertRefused(IOException.class, "link: removed", log::checkpoint);
            Files.createSymbolicLink(link, Files.createDirectory(directory.resolve("second")));
            assertRefused(IOException.class, "link: replaced", log::checkpoint);
            Files.delete(link);
            Files.createSymbolicLink(link, first);
        }
        try (CommitLog log = CommitLog.open(link)) {
            assertTrue(log.didCommit(5));
        }
    }

    @Test
    void writersStayOutUntilTheLastReaderHasClosed() throws IOException {
        openAndClose();
        CommitLog first = CommitLog.openReadOnly(directory);
        try (CommitLog second = CommitLog.openReadOnly(directory)) {
            CommitLog.openReadOnly(directory).close();
            first.close();
            String refusal = OtherJvm.output(Opener.class, "-Ddirectory=" + directory);
            assertTrue(refusal.contains("already open as a commit log in another process"), refusal);
            assertEquals(IN_PROGRESS, second.status(1));
        }
        openAndClose();
    }

    @Test
    void aStoreUsedAloneMayTakeBackAndDiscardWhatItSynced() throws IOException {
        byte[] ones = new byte[8192];
        Arrays.fill(ones, (byte) 1);
        try (PageStore store = PageStore.inDirectory(directory)) {
            store.write(0, ones);
            store.write(32, ones);
            store.sync();
            store.write(32, new byte[8192]);
            store.discardBefore(32);
        }
        try (PageStore store = PageStore.inDirectory(directory)) {
            byte[] read = new byte[8192];
            store.read(32, read);
            assertEquals(List.of(32L, (byte) 0), List.of(store.lastPage(), read[0]));
        }
    }

    @Test
    void aDirectoryHasOneUser() throws IOException {
        CommitLog log = CommitLog.open(directory);
        assertRefused(IOException.class, "already open", () -> CommitLog.open(directory.resolve(".")));
        String refusal = OtherJvm.output(Opener.class, "-Ddirectory=" + directory);
        assertTrue(refusal.contains("already open as a commit log in another process"), refusal);
        log.close();
        assertEquals("", OtherJvm.output(Opener.class, "-Ddirectory=" + directory));
    }

    @Test
    void anInterruptStopsNothing() throws IOException {
        Path nested = directory.resolve("a/b");
        Thread.currentThread().interrupt();
        try (CommitLog log = CommitLog.builder().buffers(1).open(nested)) {
            log.setStatus(PAGE, COMMITTED);
            log.setStatus(2 * PAGE, COMMITTED);
            log.truncateBefore(1);
        }
        try (CommitLog log = CommitLog.open(nested)) {
            assertTrue(log.didCommit(PAGE) && log.didCommit(2 * PAGE));
        }
        assertTrue(Thread.interrupted());
    }

    private void openAndClose() throws IOException {
        CommitLog.open(directory).close();
    }
}
