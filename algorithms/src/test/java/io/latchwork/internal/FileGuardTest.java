package io.latchwork.internal;

import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.FileGuard.InUseException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
@SuppressWarnings("try") // a guard does its work by being held
class FileGuardTest {
    private final Properties original = System.getProperties();
    private final WatchedFiles files = new WatchedFiles();
    private Path file;
    private Path folder;

    @BeforeEach
    void makeAFileAndAFolder(@TempDir Path scratch) throws IOException {
        file = Files.createFile(scratch.resolve("log"));
        folder = Files.createDirectory(scratch.resolve("folder"));
        System.setProperties((Properties) original.clone());
    }

    @AfterEach
    void nothingIsLeft() {
        Set<String> left = claims(System.getProperties());
        System.setProperties(original);
        assertEquals(claims(original), left);
        assertEquals(0, files.openChannels, "open files");
    }

    @Test
    void aRivalInThisProcessIsRefusedBeforeItOpensAnything() throws IOException {
        for (Path path : List.of(file, folder)) {
            try (FileGuard writer = take(path, true);
                    FileGuard unrelated = take(path.getParent(), true)) {
                assertRefusedHere(path, true);
                assertRefusedHere(path, false);
                assertRefusedHere(path, true); // a refusal has not released the writer's claim
            }
            try (FileGuard reader = take(path, false)) {
                take(path, false).close();
                assertRefusedHere(path, true);
            }
        }
    }

    /** Copies of the library in other class loaders share nothing but this monitor. */
    @Test
    void lookingForRivalsAndClaimingAreOneStep() throws IOException {
        @SuppressWarnings({"serial", "UnsynchronizedOverridesSynchronized"})
        Properties watched = new Properties() {
            @Override
            public Set<String> stringPropertyNames() {
                files.steps.add("look " + Thread.holdsLock(this));
                return super.stringPropertyNames();
            }

            @Override
            public Object setProperty(String name, String value) {
                files.steps.add("claim " + Thread.holdsLock(this));
                return super.setProperty(name, value);
            }
        };
        watched.putAll(original);
        System.setProperties(watched);
        take(file, true).close();
        assertEquals(List.of("look true", "claim true", "open log"), files.steps.subList(0, 3));
    }

    @Test
    void closingReleasesTheClaimOnceAndAlsoInACopyOfTheProperties() throws IOException {
        FileGuard first = take(file, true);
        Properties before = System.getProperties();
        System.setProperties((Properties) before.clone());
        first.close();
        assertEquals(claims(original), claims(before));
        try (FileGuard second = take(file, true)) {
            first.close();
            assertRefusedHere(file, true);
        }
    }

    @Test
    void aWriterOpensThenMarksAndLocksLast() throws IOException {
        for (Path path : List.of(file, folder)) {
            Marks marks = new Marks(path);
            for (boolean afterACrash : new boolean[] {false, true}) {
                if (afterACrash) {
                    marks.add(marks.ofTheDead());
                }
                files.steps.clear();
                try (FileGuard writer = take(path, true)) {
                    assertEquals("open " + path.getFileName(), files.steps.get(0), "a mark is live only after that");
                    assertEquals(path.equals(file), lastStep().equals("lock log"), "using the marks drops the lock");
                    assertEquals(Set.of(marks.own()), marks.all());
                }
                assertEquals(Set.of(), marks.all());
            }
        }
    }

    @Test
    void aReaderChangesNoMark() throws IOException {
        for (Path path : List.of(file, folder)) {
            Marks marks = new Marks(path);
            String stale = marks.add(marks.ofTheDead());
            try (FileGuard reader = take(path, false)) {
                assertEquals(path.equals(file), lastStep().equals("share log"));
                assertEquals(Set.of(stale), marks.all());
            }
        }
    }

    @Test
    void aLiveMarkRefusesEveryoneAndTheyChangeNothing() throws IOException {
        for (Path path : List.of(file, folder)) {
            Marks marks = new Marks(path);
            try (Holder rival = new Holder(path)) {
                Set<String> before = Set.of(marks.add(marks.of(rival.handle())), marks.add(marks.ofTheDead()));
                String where =
                        "as a log in another process, with id " + rival.handle().pid();
                assertRefused(InUseException.class, where, () -> take(path, true));
                assertRefused(InUseException.class, where, () -> take(path, false));
                assertEquals(before, marks.all());
            }
        }
    }

    @Test
    void theSystemsLockRefusesWhenTheMarksSayNothing() throws IOException {
        Marks marks = new Marks(file);
        String ofAnotherContainer = marks.add(marks.ofTheDead());
        files.lockedElsewhere = true;
        assertRefused(InUseException.class, "in another process", () -> take(file, true));
        assertRefused(InUseException.class, "in another process", () -> take(file, false));
        files.lockedElsewhere = false;
        try (FileChannel other = FileChannel.open(file, StandardOpenOption.WRITE)) {
            other.lock();
            assertRefused(InUseException.class, "in this process", () -> take(file, true));
        }
        assertEquals(Set.of(ofAnotherContainer), marks.all());
    }

    @Test
    void ofTwoWritersThatMarkAtOnceThisOneWithdraws() throws IOException {
        Marks marks = new Marks(file);
        try (Holder rival = new Holder(file)) {
            String theirs = marks.of(rival.handle());
            before("write mark", step -> marks.add(theirs));
            assertRefused(InUseException.class, "with id " + rival.handle().pid(), () -> take(file, true));
            assertEquals(Set.of(theirs), marks.all());
        }
    }

    @Test
    void aWriterGetsInIfTheOneThatItCollidedWithDies() throws IOException {
        Marks marks = new Marks(file);
        try (Holder rival = new Holder(file)) {
            String theirs = marks.of(rival.handle());
            files.hook = step -> {
                if (step.equals("write mark")) {
                    marks.add(theirs);
                } else if (step.equals("delete mark")) {
                    files.hook = later -> {};
                    rival.close();
                }
            };
            try (FileGuard writer = take(file, true)) {
                assertFalse(rival.handle().isAlive());
                assertEquals(Set.of(marks.own()), marks.all());
            }
        }
    }

    @Test
    void endlessCollisionsEndInARefusalAfterPauses() throws IOException {
        Marks marks = new Marks(file);
        try (Holder rival = new Holder(file)) {
            String theirs = marks.of(rival.handle());
            files.hook = step -> {
                assertTrue(Collections.frequency(files.steps, "write mark") < 100, "it never gives up");
                if (step.equals("write mark")) {
                    marks.add(theirs);
                } else if (step.equals("delete mark")) {
                    marks.remove(theirs);
                }
            };
            long sleeps = sleepsOfThisThread();
            Thread.currentThread().interrupt(); // which cuts each pause short
            try {
                assertRefused(InUseException.class, "in another process", () -> take(file, true));
            } finally {
                assertTrue(Thread.interrupted());
            }
            assertTrue(sleepsOfThisThread() - sleeps > 10, "two writers that do not pause stay in step");
            assertEquals(Set.of(), marks.all());
        }
    }

    @Test
    void aFaultOfTheMarksFailsTheOpeningUnlessTheFileSystemHasNone() throws IOException {
        for (String failing : List.of("list mark", "write mark")) {
            before(failing, step -> {
                throw new FileSystemException("injected");
            });
            files.storeHasMarks = true;
            assertRefused(FileSystemException.class, "injected", () -> take(file, true));
            files.storeHasMarks = false;
            try (FileGuard writer = take(file, true)) {
                assertEquals("lock log", lastStep());
            }
        }
    }

    @Test
    void aSystemWithNeitherMarksNorOpenDirectoriesStillHasTheClaim() throws IOException {
        files.hasViewOfMarks = false;
        files.posix = false;
        try (FileGuard writer = take(folder, true)) {
            writer.force(true);
            assertEquals(List.of(), files.steps);
            assertRefusedHere(folder, true);
        }
    }

    @Test
    void aCloseThatFailsStillLetsTheNextWriterIn() throws IOException {
        for (String failing : List.of("delete mark", "close log")) {
            FileGuard first = take(file, true);
            before(failing, step -> {
                throw new OutOfMemoryError("injected");
            });
            assertThrows(OutOfMemoryError.class, first::close);
            files.hook = step -> {};
            take(file, true).close();
            first.close();
            assertEquals(Set.of(), new Marks(file).all());
        }
    }

    @Test
    void aSyncNeedsNoNewDescriptor() throws IOException {
        try (FileGuard ofFile = take(file, true);
                FileGuard ofFolder = take(folder, true)) {
            files.steps.clear();
            ofFile.force(false);
            ofFolder.force(true);
            assertEquals(List.of("sync data of log", "sync folder"), files.steps);
        }
    }

    @Test
    void itKnowsWhetherBothNamesStillLeadToTheFile() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), file);
        try (FileGuard guard = FileGuard.take(link, file, "a log", true)) {
            assertEquals(Files.readAttributes(file, BasicFileAttributes.class).fileKey(), guard.identity());
            for (Path name : List.of(link, file)) {
                Path aside = Files.move(name, folder.resolve("aside"));
                assertTrue(assertRefused(LostFileException.class, "removed or renamed", guard::requireInPlace)
                        .isMissing());
                Files.createFile(name);
                assertFalse(assertRefused(LostFileException.class, "replaced", guard::requireInPlace)
                        .isMissing());
                Files.delete(name);
                Files.move(aside, name);
                assertEquals(guard.identity(), guard.requireInPlace().fileKey());
            }
        }
    }

    private FileGuard take(Path path, boolean writer) throws IOException {
        return FileGuard.take(files.watch(path), files.watch(path), "a log", writer);
    }

    private void assertRefusedHere(Path path, boolean writer) {
        files.steps.clear();
        assertRefused(InUseException.class, "already open as a log in this process", () -> take(path, writer));
        assertEquals(List.of(), files.steps, "closing a descriptor drops the holder's lock");
    }

    private void before(String chosen, WatchedFiles.Hook hook) {
        files.hook = step -> {
            if (step.equals(chosen)) {
                hook.before(step);
            }
        };
    }

    private String lastStep() {
        return files.steps.get(files.steps.size() - 1);
    }

    private static Set<String> claims(Properties properties) {
        return Set.copyOf(properties.stringPropertyNames().stream()
                .filter(name -> name.startsWith("io.latchwork.open."))
                .toList());
    }

    @SuppressWarnings("deprecation") // JDK 17 has no threadId
    private static long sleepsOfThisThread() {
        return ManagementFactory.getThreadMXBean()
                .getThreadInfo(Thread.currentThread().getId())
                .getWaitedCount();
    }
}
