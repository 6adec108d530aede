package io.latchwork.spin;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.kit.IncompleteCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpinLocatorTest {
    @TempDir
    Path folder;

    private Path program(String name, String script) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "#!/bin/sh\n" + script + "\n");
        assertTrue(file.toFile().setExecutable(true));
        return file;
    }

    private Path locate() {
        return SpinLocator.locate(folder.toString(), folder.resolve("build"));
    }

    @Test
    void spinOnThePathIsUsed() throws IOException {
        assertEquals(program("spin", "echo Spin Version 6.5.2"), locate());
    }

    @Test
    void anotherProgramOfThatNameIsNot() throws IOException {
        program("spin", "echo a developer tool");
        assertTrue(
                assertThrows(IncompleteCheck.class, this::locate).getMessage().contains("apt-get install spin"));
    }

    @Test
    void aFailedDownloadSaysWhyAndHowToInstall() throws IOException {
        program("apt-get", "echo no network; exit 100");
        program("dpkg-deb", "exit 1");
        String message = assertThrows(IncompleteCheck.class, this::locate).getMessage();
        assertTrue(message.contains("apt-get install spin") && message.contains("no network"), message);
    }
}
