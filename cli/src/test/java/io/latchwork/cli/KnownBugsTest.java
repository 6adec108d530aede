package io.latchwork.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.cli.BugsCommand.Hunt;
import io.latchwork.kit.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KnownBugsTest {
    private static final String SOURCE = "algorithms/src/main/java/A.java";

    @TempDir
    Path checkout;

    @ParameterizedTest
    @EnumSource
    void everyHarnessHasABugToCatchInEveryKey(Key key) throws IOException {
        Set<Harness> named = EnumSet.noneOf(Harness.class);
        for (KnownBug bug : KnownBug.of(key, Settings.checkout())) {
            assertTrue(Files.readString(bug.patch()).startsWith("Breaks: "), bug.name());
            assertFalse(bug.namedChecks().isEmpty(), bug.name());
            named.addAll(bug.namedChecks().keySet());
        }
        assertEquals(EnumSet.allOf(Harness.class), named);
    }

    @Test
    void aMissOutranksAnErrorAndNeitherExitsZero() {
        Hunt caught = new Hunt("key", "caught", List.of("spin"), List.of(), null);
        Hunt broken = new Hunt("key", "broken", List.of(), List.of(), "does not apply");
        Hunt missed = new Hunt("key", "missed", List.of(), List.of(), null);
        assertEquals(0, BugsCommand.exitStatus(List.of(caught)));
        assertEquals(3, BugsCommand.exitStatus(List.of(caught, broken)));
        assertEquals(1, BugsCommand.exitStatus(List.of(caught, broken, missed)));
    }

    @Test
    void aPatchChangesOnlyTheCopyAndMustApplyAndCompile() throws Exception {
        write(SOURCE, "class A {}\n");
        write("specs/src/main/promela/model.pml", "");
        write("algorithms/target/quick/classpath.txt", "");
        assertEquals(
                0,
                new ProcessBuilder("git", "init", "-q")
                        .directory(checkout.toFile())
                        .start()
                        .waitFor());
        try (Scratch scratch = new Scratch(checkout)) {
            Path patched = build("class A {}", "class B {}", scratch).patched();
            assertTrue(Files.exists(patched.resolve("classes/B.class")));
            assertEquals("class A {}\n", Files.readString(checkout.resolve(SOURCE)));
            assertTrue(assertThrows(IOException.class, () -> build("class C {}", "class B {}", scratch))
                    .getMessage()
                    .contains("does not apply"));
            assertTrue(assertThrows(IOException.class, () -> build("class A {}", "class {", scratch))
                    .getMessage()
                    .contains("does not compile"));
        }
    }

    private Build build(String from, String to, Scratch scratch) throws IOException, InterruptedException {
        Path patch = write(
                "bug.patch",
                "Breaks: A.\n\n--- a/%s\n+++ b/%s\n@@ -1 +1 @@\n-%s\n+%s\n".formatted(SOURCE, SOURCE, from, to));
        return PatchedBuild.of(new Build(checkout, null), patch, scratch);
    }

    private Path write(String name, String text) throws IOException {
        Path file = checkout.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}
