package io.latchwork.cli.library;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.cli.run.Build;
import io.latchwork.cli.run.InScratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class LibraryCopyTest extends InScratch {
    private static final String SOURCE = "algorithms/src/main/java/A.java";

    @Test
    void aPatchChangesOnlyTheCopyAndMustApplyAndCompile() throws Exception {
        write(SOURCE, "class A {}\n");
        write("specs/src/main/promela/model.pml", "");
        write("algorithms/target/quick/classpath.txt", "");
        Path original =
                write("algorithms/target/quick/classes/Untouched.class", "").getParent();
        write("harness/target/quick/classpath.txt", original.toString());
        git("init", "-q");

        Build patched = build("class A {}", "class B {}");
        assertTrue(Files.exists(patched.library().resolve("B.class")));
        assertTrue(Files.exists(patched.library().resolve("Untouched.class")));
        assertTrue(patched.classPath("harness").endsWith(patched.library().toString()));
        assertEquals("class A {}\n", Files.readString(checkout.resolve(SOURCE)));
        assertTrue(assertThrows(IOException.class, () -> build("class C {}", "class B {}"))
                .getMessage()
                .contains("does not apply"));
        assertTrue(assertThrows(IOException.class, () -> build("class A {}", "class {"))
                .getMessage()
                .contains("does not compile"));
    }

    private Build build(String from, String to) throws IOException, InterruptedException {
        Path patch = write(
                "bug.patch",
                "Breaks: A.\n\n--- a/%s\n+++ b/%s\n@@ -1 +1 @@\n-%s\n+%s\n".formatted(SOURCE, SOURCE, from, to));
        return new LibraryCopy(Build.of(checkout), scratch).patched(patch, List.of(SOURCE));
    }
}
