package io.latchwork.checker;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class LinearizabilityPageTest {
    @Test
    void theBugInTheJdksDequeIsFoundAsShown(@TempDir Path directory) throws IOException {
        String page = Files.readString(Path.of("../docs/linearizability.md"));
        String source = page.split("```java\n", 2)[1].split("```", 2)[0];
        String shown = page.split("```text\n", 2)[1].split("```", 2)[0];

        try (URLClassLoader classes = Javac.compile(directory, Map.of("Deque", source))) {
            Result result = Linearizability.of(classes, "Deque")
                    .checker()
                    .saveIn(directory)
                    .explore();
            assertTrue(result.toString().startsWith("Deque is FAILED: " + shown), result::toString);
        }
    }

    @Test
    void theOptionsWorkAsShown(@TempDir Path directory) throws Exception {
        String statement = Files.readString(Path.of("../docs/linearizability.md"))
                .split("```java\n", 3)[2]
                .split("```", 2)[0];
        String source = """
                import io.latchwork.checker.*;
                import java.time.Duration;
                import java.util.*;
                import java.util.concurrent.*;

                public class Options implements Callable<Result> {
                    public Result call() { return %s }
                }""".formatted(statement);

        Javac.compile(directory, Map.of("Options", source)).close();
        try (URLClassLoader classes = new URLClassLoader(
                new URL[] {directory.toUri().toURL()}, getClass().getClassLoader())) {
            Result result = (Result)
                    ((Callable<?>) classes.loadClass("Options").getConstructor().newInstance()).call();
            assertTrue(result.outcomes().contains("poll(): 7"), result::toString);
        }
    }
}
