package io.latchwork.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(OS.WINDOWS)
class DirectoriesTest {
    private final WatchedFiles files = new WatchedFiles();

    @TempDir
    Path scratch;

    @Test
    void eachNewNameIsSyncedInItsParent() throws IOException {
        Path deep =
                files.watch(Files.createDirectories(scratch.resolve("top/a")).resolve("b/c"));
        Directories.createDurably(deep);
        Directories.createDurably(deep);
        Directories.createDurably(deep.getRoot());
        assertEquals(
                "open top, sync top, close top, make b, open a, sync a, close a, make c, open b, sync b, close b",
                String.join(", ", files.steps));
    }

    /** The last name is the opener's to sync, since it may find that directory made already. */
    @ParameterizedTest
    @ValueSource(strings = {"top", "a", "b"})
    void aSecondAttemptSyncsTheNameThatTheFirstOneCouldNot(String holder) throws IOException {
        Path deep = files.watch(Files.createDirectory(scratch.resolve("top")).resolve("a/b/c/d"));
        files.hook = step -> {
            if (step.equals("sync " + holder)) {
                throw new IOException("injected");
            }
        };
        assertThrows(IOException.class, () -> Directories.createDurably(deep));
        files.hook = step -> {};
        files.steps.clear();
        Directories.createDurably(deep);
        assertTrue(files.steps.contains("sync " + holder), files.steps::toString);
    }

    @Test
    void theNameThatIsSyncedIsTheDirectorysAndNotALinks() throws IOException {
        Path real = Files.createDirectories(scratch.resolve("disk/a"));
        Directories.createDurably(files.watch(
                Files.createSymbolicLink(scratch.resolve("link"), real).resolve("b")));
        assertTrue(files.steps.contains("sync disk"), files.steps::toString);
    }

    @Test
    void theRootHasNoNameToSync() throws IOException {
        Directories.syncNameIfOurs(files.watch(scratch.getRoot()));
        assertEquals(List.of(), files.steps);
    }

    @Test
    void aSyncThatFailsLeavesNothingOpen() {
        files.hook = step -> {
            if (step.startsWith("sync")) {
                throw new IOException("injected");
            }
        };
        assertThrows(IOException.class, () -> Directories.sync(files.watch(scratch)));
        assertEquals(0, files.openChannels);
    }

    @Test
    void onlyPosixOpensADirectory() throws IOException {
        files.posix = false;
        Directories.createDurably(files.watch(scratch.resolve("a")));
        assertTrue(Files.isDirectory(scratch.resolve("a")));
        assertEquals(List.of("make a"), files.steps);
    }
}
