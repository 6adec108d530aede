package io.latchwork.transactions;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.latchwork.testing.Background;
import io.latchwork.transactions.ControlFile.Contents;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ControlsTest {
    private static final int AT_ONCE = 10;

    @TempDir
    Path directory;

    private Controls controls;

    @BeforeEach
    void open() throws IOException {
        Files.createDirectory(directory.resolve(DataDirectory.STATUSES));
        Controls.create(directory, 5);
        controls = new Controls(directory, 0, AT_ONCE);
    }

    @AfterEach
    void close() throws Exception {
        call(controls::close);
    }

    @Test
    void eachChangeKeepsTheOtherNumber() throws Exception {
        assertSaved(5, 0);
        call(() -> controls.reserve(5));
        assertSaved(15, 0);
        call(() -> controls.noteStatusesUpTo(100));
        assertSaved(15, 100);
        call(() -> controls.reserve(14));
        assertSaved(15, 100);
        call(() -> controls.reserve(15));
        assertSaved(25, 100);
        call(() -> controls.releaseFrom(30));
        assertSaved(25, 100);
        call(() -> controls.releaseFrom(17));
        assertSaved(17, 100);
        call(() -> controls.reserve(17));
        assertSaved(27, 100);
    }

    @Test
    void theLimitStopsAtTheLastXid() throws Exception {
        call(() -> controls.reserve(Long.MAX_VALUE - 3));
        assertSaved(Long.MAX_VALUE, 0);
    }

    @Test
    void aReservationThatFailedCountsForNothingAndCanBeRepeated() throws Exception {
        call(() -> controls.reserve(5));
        long next = 15;
        for (Path file : files()) {
            long xid = next;
            Path aside = Files.move(file, directory.resolve("aside"));
            assertThrows(IOException.class, controls::requireInPlace);
            call(() -> controls.reserve(xid - 1)); // what is reserved needs no disk
            call(() -> controls.releaseFrom(xid));
            for (int attempt = 0; attempt < 2; attempt++) {
                assertInstanceOf(
                        IOException.class,
                        Background.run(() -> controls.reserve(xid)).thrown());
            }
            Files.move(aside, file);
            call(() -> controls.reserve(xid));
            next += AT_ONCE;
            assertSaved(next, 0);
        }
    }

    @Test
    void aNoteThatFailedIsNotRepeatedByALaterReservation() throws Exception {
        Path aside = Files.move(Controls.innerPath(directory), directory.resolve("aside"));
        assertInstanceOf(
                IOException.class,
                Background.run(() -> controls.noteStatusesUpTo(100)).thrown());
        Files.move(aside, Controls.innerPath(directory));
        call(() -> controls.reserve(5));
        assertSaved(15, 0);
    }

    @Test
    void xidsThatMayHaveBeenGivenBackAreNoLongerReserved() throws Exception {
        call(() -> controls.reserve(5));
        Files.delete(Controls.innerPath(directory));
        assertInstanceOf(
                IOException.class, Background.run(() -> controls.releaseFrom(7)).thrown());
        assertInstanceOf(
                IOException.class, Background.run(() -> controls.reserve(7)).thrown());
    }

    @Test
    void onceClosedItReservesNoMore() throws Exception {
        call(() -> controls.reserve(5));
        call(controls::close);
        call(() -> controls.reserve(14));
        assertInstanceOf(
                IllegalStateException.class,
                Background.run(() -> controls.reserve(15)).thrown());
        assertSaved(15, 0);
    }

    @Test
    void theHigherLimitCountsAndOnlyTheInnerPosition() throws IOException {
        ControlFile.create(Controls.outerPath(directory), new Contents(30, 200));
        ControlFile.create(Controls.innerPath(directory), new Contents(20, 100));
        assertEquals(new Contents(30, 100), Controls.read(directory));
        ControlFile.create(Controls.innerPath(directory), new Contents(40, 100));
        assertEquals(new Contents(40, 100), Controls.read(directory));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void neitherACloseNorAFailureToOpenLeavesAFileOpen() throws Exception {
        assertEquals(2, openFiles());
        call(controls::close);
        assertEquals(0, openFiles());
        Files.delete(Controls.innerPath(directory));
        assertThrows(NoSuchFileException.class, () -> new Controls(directory, 0, AT_ONCE));
        assertEquals(0, openFiles());
    }

    private int openFiles() throws IOException {
        int count = 0;
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            count += descriptor.getCanonicalFile().toPath().startsWith(directory.toRealPath()) ? 1 : 0;
        }
        return count;
    }

    private void assertSaved(long limit, long statusesUpTo) throws IOException {
        assertEquals(limit, ControlFile.read(Controls.outerPath(directory)).xidLimit());
        assertEquals(new Contents(limit, statusesUpTo), ControlFile.read(Controls.innerPath(directory)));
    }

    private List<Path> files() {
        return List.of(Controls.outerPath(directory), Controls.innerPath(directory));
    }

    /** Each call has a thread of its own, as those of different clients do. */
    private static void call(Background.Action call) throws Exception {
        Background.run(call).result();
    }
}
