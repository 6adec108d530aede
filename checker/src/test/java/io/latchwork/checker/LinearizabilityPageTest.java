package io.latchwork.checker;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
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
}
