package io.latchwork.checker;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest {
    private static final String SOURCE = """
            public class Lost implements java.util.concurrent.Callable<Object> {
                volatile int count;
                void add() { count++; }
                public Lost(String... unused) {}
                public Object call() throws Exception {
                    Thread other = new Thread(this::add);
                    other.start();
                    add();
                    other.join();
                    assert count == 2;
                    return count;
                }
            }
            """;

    @TempDir
    Path root;

    private Path classes;
    private Result found;
    private Path file;

    @BeforeEach
    void findTheBug() throws IOException {
        classes = Files.createDirectory(root.resolve("my classes + 100%"));
        try (URLClassLoader loader = Javac.compile(classes, Map.of("Lost", SOURCE))) {
            found = Checker.of(loader, "Lost")
                    .arguments(" a+b\n", "")
                    .saveIn(root)
                    .explore();
        }
        file = found.replayFile().orElseThrow();
    }

    @Test
    void theSameCodeFailsInTheSameWay() {
        Result again = Checker.replay(file);
        assertEquals(Verdict.FAILED, again.verdict());
        assertEquals(found.counterExample(), again.counterExample());
        assertTrue(found.toString().startsWith(again.toString()), again.toString());
    }

    @Test
    void codeThatHasOnlyMovedStillFailsAndIsNamed() throws IOException {
        Result again = replayOn("\n\n" + SOURCE);
        assertEquals(Verdict.FAILED, again.verdict());
        assertTrue(again.reason().endsWith("(changed since it was saved: Lost)"), again.reason());
    }

    @Test
    void codeThatHasDivergedIsNoPass() throws IOException {
        for (String changed :
                List.of(SOURCE.replace("void add", "synchronized void add"), SOURCE.replace("== 2", "> 0"))) {
            Result again = replayOn(changed);
            assertEquals(Verdict.INCOMPLETE, again.verdict());
            assertTrue(again.reason().startsWith("the code has diverged from the counter-example"), again.reason());
        }
    }

    @Test
    void survivesAnEditor() throws IOException {
        String text = Files.readString(file);
        for (byte[] saved : List.of(
                text.replace("\n", " \r\n").getBytes(UTF_8),
                ("\uFEFF" + text).getBytes(UTF_8),
                text.getBytes(UTF_16))) {
            assertEquals(
                    found.counterExample(),
                    Checker.replay(Files.write(file, saved)).counterExample());
        }
    }

    @Test
    void aFileThatCannotBeUsedIsRefusedInOneLine() throws IOException {
        String text = Files.readString(file);
        assertRefused(root.resolve("absent"), "there is no such file");
        assertRefused(root, "it is not a saved counter-example");
        assertRefused(classes.resolve("Lost.class"), "it is not a saved counter-example");
        assertRefused(Files.writeString(file, ""), "it is not a saved counter-example");
        assertRefused(Files.writeString(file, text.substring(0, text.indexOf("MOVE"))), "it is damaged");
        assertRefused(Files.writeString(file, text.replace("MOVE 1", "MOVE 0")), "it is damaged");
        assertRefused(Files.writeString(file, text.replace("example 2", "example 3")), "it has format 3");
        Files.delete(classes.resolve("Lost.class"));
        assertRefused(Files.writeString(file, text), "there is no class Lost");
    }

    private Result replayOn(String source) throws IOException {
        Javac.compile(classes, Map.of("Lost", source)).close();
        return Checker.replay(file);
    }

    private static void assertRefused(Path path, String says) {
        String message = assertThrows(IllegalArgumentException.class, () -> Checker.replay(path))
                .getMessage();
        assertTrue(message.contains(says) && message.lines().count() == 1, message);
    }
}
