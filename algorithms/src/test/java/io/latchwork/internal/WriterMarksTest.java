package io.latchwork.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Which marks are live. */
@EnabledOnOs(OS.LINUX)
class WriterMarksTest {
    private Path file;
    private Marks onFile;
    private WriterMarks marks;
    private Holder holder;
    private long pid;

    @BeforeEach
    void letAnotherProcessOpenAFile(@TempDir Path scratch) throws IOException {
        file = Files.createFile(scratch.resolve("log"));
        holder = new Holder(file);
        pid = holder.handle().pid();
        onFile = new Marks(file);
        marks = new WriterMarks(file, FileGuard.identityOf(file));
    }

    @AfterEach
    void endIt() {
        holder.close();
    }

    @Test
    void theOwnMarkIsNeitherAnothersNorStale() throws IOException {
        marks.add();
        assertEquals(Set.of(onFile.own()), onFile.all());
        assertEquals(OptionalLong.empty(), marks.otherWriter());
        assertEquals(List.of(), marks.stale());
        marks.withdraw();
        assertEquals(Set.of(), onFile.all());

        onFile.add(onFile.own());
        marks.withdraw();
        assertEquals(Set.of(onFile.own()), onFile.all(), "it took back the mark of a later writer");
    }

    @Test
    void aMarkIsLiveWhileItsProcessHasTheFileOpen() throws IOException {
        String mark = onFile.add(onFile.of(Long.toString(pid), 1)); // the clock may have been set since
        assertEquals(OptionalLong.of(pid), marks.otherWriter());
        assertEquals(List.of(), marks.stale());
        holder.letGo();
        assertEquals(OptionalLong.empty(), marks.otherWriter());
        assertEquals(List.of(mark), marks.stale());
        assertNoListingIsOpen();
    }

    @Test
    void marksOfCrashesAndCopiesAreStaleAndOtherAttributesAreNoMarks() throws IOException {
        onFile.add("latchwork.2." + pid);
        Set<String> stale = Set.of(
                onFile.add(onFile.ofTheDead()),
                onFile.add(onFile.of(Long.toString(ProcessHandle.current().pid()), 1)),
                onFile.add(onFile.of(holder.handle()) + "0"));
        assertEquals(OptionalLong.empty(), marks.otherWriter());
        assertEquals(stale, Set.copyOf(marks.stale()));
    }

    /** {@code /proc} knows no id with a leading zero, which stands here for a system that does not show open files. */
    @Test
    void whereOpenFilesAreNotShownTheStartOfTheProcessDecides() throws IOException {
        long start = Marks.startOf(holder.handle());
        onFile.add(onFile.of("0" + pid, start - 1));
        assertEquals(OptionalLong.empty(), marks.otherWriter());
        onFile.add(onFile.of("0" + pid, start));
        assertEquals(OptionalLong.of(pid), marks.otherWriter());
    }

    @Test
    void aDescriptorThatIsClosedDuringTheSearchDoesNotCount() throws IOException {
        onFile.add(onFile.of(holder.handle()));
        assertEquals(
                OptionalLong.empty(),
                atTheFirstDescriptor(step -> holder.letGo()).otherWriter());
    }

    @Test
    void aSearchThatFailsLeavesNothingOpen() throws IOException {
        onFile.add(onFile.of(holder.handle()));
        WriterMarks failing = atTheFirstDescriptor(step -> {
            throw new IOException("injected");
        });
        assertThrows(UncheckedIOException.class, failing::otherWriter);
        assertNoListingIsOpen();
    }

    /** Returns marks whose file's identity runs the hook when it is first compared. */
    private WriterMarks atTheFirstDescriptor(WatchedFiles.Hook hook) throws IOException {
        Object real = FileGuard.identityOf(file);
        Object identity = new Object() {
            private int comparisons;

            @Override
            public int hashCode() {
                return real.hashCode();
            }

            @Override
            public boolean equals(Object other) {
                try {
                    if (comparisons++ == 0) {
                        hook.before("compare");
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return real.equals(other);
            }

            @Override
            public String toString() {
                return real.toString();
            }
        };
        return new WriterMarks(file, identity);
    }

    private void assertNoListingIsOpen() throws IOException {
        Path listed = Path.of("/proc/" + pid + "/fd");
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            assertEquals(0, descriptors.filter(link -> leadsTo(link, listed)).count());
        }
    }

    private static boolean leadsTo(Path link, Path target) {
        try {
            return Files.readSymbolicLink(link).equals(target);
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
