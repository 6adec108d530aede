package io.latchwork.groupclog;

import static io.latchwork.groupclog.SegmentTest.PAGE_BYTES;
import static io.latchwork.groupclog.SegmentTest.pages;
import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background;
import io.latchwork.wal.WatchedDirectory;
import java.io.IOException;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A directory whose calls fail, or in the middle of which somebody else acts. */
class DirectoryFaultsTest {
    private static final String HORIZON = HorizonFile.NAME;

    private WatchedDirectory disk;
    private Path horizonFile;

    @BeforeEach
    void watch(@TempDir Path scratch) throws IOException {
        disk = new WatchedDirectory(scratch);
        horizonFile = disk.real().resolve(HORIZON);
    }

    @AfterEach
    void noFileIsLeftOpen() throws IOException {
        disk.assertNothingIsOpen();
    }

    private DirectoryStore open(boolean readOnly) throws IOException {
        Files.createDirectories(disk.real());
        return DirectoryStore.open(disk.watched(), readOnly, PAGE_BYTES);
    }

    @Test
    void aFailedSyncOfTheDirectoryIsFinal() throws IOException {
        CommitLog log = CommitLog.open(disk.watched());
        log.setStatus(1, XidStatus.COMMITTED);
        disk.failAt("sync log");
        assertRefused(IOException.class, "planted", log::checkpoint);
        assertRefused(IOException.class, "final", log::checkpoint);
        assertRefused(IOException.class, "final", log::close);
    }

    @Test
    void aFirstOpenThatFailsLeavesNothingBehind() throws IOException {
        for (String call : List.of(
                "open log", "list log", "create " + HORIZON, "open " + HORIZON, "stream " + HORIZON, "sync log")) {
            disk.failAt(call);
            assertThrows(IOException.class, () -> open(false), call);
            disk.assertNothingIsOpen();
            assertFalse(Files.exists(horizonFile), call);
        }
        open(false).close();
    }

    @Test
    void aFirstOpenIsNotOverUntilTheDirectorysOwnNameIsSynced() throws IOException {
        Files.createDirectory(disk.real());
        for (int attempt = 0; attempt < 3; attempt++) {
            disk.failAt("sync parent");
            assertRefused(IOException.class, "planted", () -> CommitLog.open(disk.watched()));
        }
        CommitLog.open(disk.watched()).close();
        disk.failAt("sync parent");
        CommitLog.open(disk.watched()).close();
    }

    @ParameterizedTest
    @EnumSource(names = {"READ", "WRITE"})
    void aDirectoryOpensInAParentThatIsSomeoneElses(AccessMode denied) throws IOException {
        disk.denyInParent(denied);
        disk.failAt("sync parent");
        open(false).close();
        assertTrue(Files.exists(horizonFile));
    }

    @Test
    void aFailureToCleanUpIsReportedWithTheFirstOne() {
        disk.at("sync log", () -> {
            disk.failAt("delete " + HORIZON);
            throw new IOException("the first");
        });
        Throwable[] others =
                assertRefused(IOException.class, "the first", () -> open(false)).getSuppressed();
        assertEquals(1, others.length);
        assertEquals("planted at delete " + HORIZON, others[0].getMessage());
    }

    @Test
    void aHorizonFileWhoseSuccessorCannotBeSyncedMayBePutBack() throws IOException {
        try (DirectoryStore store = open(false)) {
            Path away = Files.move(horizonFile, horizonFile.resolveSibling("away"));
            disk.failAt("sync log");
            assertRefused(IOException.class, "planted", () -> store.saveHorizon(9));
            Files.move(away, horizonFile);
            store.saveHorizon(9);
        }
        try (DirectoryStore store = open(true)) {
            assertEquals(9, store.horizon());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWriteThatWaitsWhileTheHorizonFileIsMadeAgainUsesTheNewOne(boolean bySync) throws Exception {
        try (DirectoryStore store = open(false)) {
            store.write(0, pages(3));
            store.sync();
            Files.delete(horizonFile);
            List<Background<?>> writers = new ArrayList<>();
            disk.at(
                    "create " + HORIZON,
                    () -> writers.add(
                            Background.run(() -> store.write(0, pages(2))).asleep()));
            assertRefused(IOException.class, "removed", bySync ? store::sync : () -> store.saveHorizon(0));
            writers.get(0).result();
        }
        try (DirectoryStore store = open(true)) {
            byte[] read = new byte[PAGE_BYTES];
            store.read(0, read);
            assertArrayEquals(pages(2), read);
        }
    }

    @Test
    void aHorizonFileThatIsReplacedWhileItIsOpenedIsRefused() throws IOException {
        open(false).close();
        for (boolean readOnly : new boolean[] {true, false}) {
            Path away = horizonFile.resolveSibling("away-" + readOnly);
            disk.at("stream " + HORIZON, () -> Files.copy(Files.move(horizonFile, away), horizonFile));
            assertRefused(
                    IOException.class,
                    HORIZON + ": replaced",
                    () -> open(readOnly).close());
        }
    }

    /** Closing a descriptor would drop the lock that the new reader had just taken. */
    @Test
    void aReaderWaitsWhileTheLastOneClosesItsDescriptors() throws Exception {
        open(false).close();
        Path path = disk.watched().resolve(HORIZON);
        HorizonFile last = HorizonFile.open(path, true);
        List<Background<HorizonFile>> readers = new ArrayList<>();
        boolean[] waited = {false};
        disk.at("close " + HORIZON, () -> {
            Background<HorizonFile> next = Background.call(() -> HorizonFile.open(path, true));
            readers.add(next);
            while (next.thread().getState() == Thread.State.RUNNABLE) {
                LockSupport.parkNanos(50_000);
            }
            waited[0] = !next.isDone();
        });
        last.close();
        readers.get(0).result().close();
        assertTrue(waited[0]);
    }
}
