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

@DisabledOnOs(OS.WINDOWS)
class DirectoriesTest {
    private final WatchedFiles files = new WatchedFiles();

    @TempDir
    Path scratch;

    @Test
    void eachNewNameIsSyncedInItsParent() throws IOException {
        Path deep = files.watch(Files.createDirectory(scratch.resolve("a")).resolve("b/c"));
        Directories.createDurably(deep);
        Directories.createDurably(deep);
        Directories.createDurably(deep.getRoot());
        assertEquals(
                List.of("make b", "open a", "sync a", "close a", "make c", "open b", "sync b", "close b"), files.steps);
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
