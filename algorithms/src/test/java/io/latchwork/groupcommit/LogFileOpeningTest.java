package io.latchwork.groupcommit;

import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.FileGuard;
import io.latchwork.testing.Background.Action;
import io.latchwork.testing.Fault;
import io.latchwork.testing.Rewritten;
import io.latchwork.wal.WatchedDirectory;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What opening a log leaves behind when it fails. */
class LogFileOpeningTest {
    private Path file;

    @BeforeEach
    void nameTheFile(@TempDir Path folder) throws IOException {
        file = folder.toRealPath().resolve("wal");
    }

    @Test
    void aBadBufferSizeIsRefusedBeforeTheFileIsLookedAt() throws IOException {
        Files.createFile(file);
        for (int bytes : List.of(-1, (1 << 30) + 1)) {
            String reason = "from 0 to 1073741824 bytes: " + bytes;
            assertRefused(IllegalArgumentException.class, reason, () -> LogFile.create(file, bytes));
            assertRefused(IllegalArgumentException.class, reason, () -> LogFile.resume(file, 0, bytes));
        }
        // The largest size passes, so it is the position that is refused.
        assertRefused(IllegalArgumentException.class, "position", () -> LogFile.resume(file, -1, 1 << 30));
    }

    @Test
    void aCreateThatLosesItsFileToAnotherWriterLeavesItThere() throws IOException {
        List<LogFile> rival = new ArrayList<>();
        IOException refusal = createAfter(() -> rival.add(LogFile.resume(file, 0)));
        try (LogFile log = rival.get(0)) {
            assertInstanceOf(FileGuard.InUseException.class, refusal);
            assertEquals(log.append(new byte[3]), log.sync());
        }
    }

    @Test
    void aCreateThatFailsRemovesTheNameOrSaysWhyItCannot() {
        createAfter(() ->
                Files.createFile(Files.move(file, file.resolveSibling("first")).resolveSibling("wal")));
        assertFalse(Files.exists(file));
        assertFalse(isClaimed());

        IOException failure = createAfter(() -> {
            Files.move(file, file.resolveSibling("second"));
            Files.createDirectories(file.resolve("inside"));
        });
        assertEquals(1, failure.getSuppressed().length);
        assertInstanceOf(DirectoryNotEmptyException.class, failure.getSuppressed()[0]);
        assertFalse(isClaimed());
    }

    @Test
    void aFailedCreateLeavesAFileThatAnotherWriterHasOpenOrHasWrittenTo() throws IOException {
        try (LogFile rival = LogFile.create(file)) {
            FileStorage.deleteIfUnused(file);
            assertEquals(rival.append(new byte[3]), rival.sync());
        }
        FileStorage.deleteIfUnused(file);
        assertRefused(IOException.class, "another writer has written", () -> FileStorage.openNew(file));
        assertEquals(3, Files.size(file));
    }

    @Test
    @ExtendWith(Rewritten.class)
    void aCreateThatOverflowsTheStackCanBeRepeated(@TempDir Path folder) throws Exception {
        Path created = folder.resolve("struck");
        Fault.FULL_STACK.atEachPoint(victim -> {
            List<LogFile> opened = new ArrayList<>();
            if (victim.run(() -> opened.add(LogFile.create(created))) != null) {
                opened.add(LogFile.create(created));
            }
            opened.get(0).close();
            Files.delete(created);
        });
    }

    @Test
    void aFailedCreateRemovesItsEmptyFileEvenIfThatCannotBeOpened(@TempDir Path scratch) throws IOException {
        WatchedDirectory disk = new WatchedDirectory(scratch);
        Path left = Files.createFile(Files.createDirectories(disk.real()).resolve("new"));
        disk.failAt("open new");
        FileStorage.deleteIfUnused(disk.watched().resolve("new"));
        assertFalse(Files.exists(left));
    }

    private boolean isClaimed() {
        return System.getProperties().containsValue(file.toString());
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void neitherARefusalNorACloseLeavesADescriptorOpen() throws IOException {
        LogFile.create(file).close();
        assertEquals(0, descriptors());
        assertRefused(IOException.class, "cannot resume at 1", () -> LogFile.resume(file, 1));
        assertEquals(0, descriptors());
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    @ExtendWith(Rewritten.class)
    void anErrorLeavesOpenAtMostTheDescriptorWhoseCloseItStruck(@TempDir Path folder) throws Exception {
        file = Files.createFile(folder.toRealPath().resolve("struck"));
        Fault.ONE_ALLOCATION.atEachPoint(victim -> {
            List<LogFile> opened = new ArrayList<>();
            if (victim.run(() -> opened.add(LogFile.resume(file, 0))) == null) {
                opened.get(0).close();
            }
            assertEquals(0, descriptors());
        });
        Fault.ONE_ALLOCATION.atEachPoint(victim -> {
            try (FileStorage storage = FileStorage.open(file, 0)) {
                victim.run(storage::close);
                assertTrue(descriptors() <= 1);
            }
            assertEquals(0, descriptors());
        });
    }

    private long descriptors() throws IOException {
        long count = 0;
        try (Stream<Path> links = Files.list(Path.of("/proc/self/fd"))) {
            for (Path link : links.toList()) {
                try {
                    count += Files.readSymbolicLink(link).equals(file) ? 1 : 0;
                } catch (NoSuchFileException closedMeanwhile) {
                    // It was another thread's.
                }
            }
        }
        return count;
    }

    /** Fails to create the log, because of what happens once the file is made and before it is claimed. */
    private IOException createAfter(Action mishap) {
        Properties original = System.getProperties();
        Thread creator = Thread.currentThread();
        @SuppressWarnings("serial")
        Properties watched = new Properties(original) {
            @Override
            public Set<String> stringPropertyNames() {
                if (Thread.currentThread() == creator) {
                    System.setProperties(original);
                    assertDoesNotThrow(mishap::run);
                }
                return super.stringPropertyNames();
            }
        };
        System.setProperties(watched);
        try {
            return assertThrows(IOException.class, () -> LogFile.create(file));
        } finally {
            System.setProperties(original);
        }
    }

    @Test
    void aDirectoryThatIsRefusedIsNotLeftClaimed() {
        for (int attempt = 0; attempt < 2; attempt++) {
            assertRefused(IOException.class, "not a regular file", () -> LogFile.resume(file.getParent(), 0));
        }
    }
}
