package io.latchwork.checker;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrashManualTest {
    @TempDir
    Path directory;

    @Test
    void theExampleFailsAsShownAndPassesOnceMended() throws IOException {
        String page = Files.readString(Path.of("../docs/crashes.md"));
        String source = page.split("```java\n", 2)[1].split("```", 2)[0];
        Path saved = Path.of("src/test/resources/format-2/Crash.replay");

        try (URLClassLoader classes = Javac.compile(directory, Map.of("Settings", source))) {
            Checker checker = Checker.of(classes, "Settings").crashes().saveIn(directory);
            CounterExample story = checker.explore().counterExample().orElseThrow();
            assertTrue(page.contains(story.toString()), story::toString);
            assertEquals(story, Checker.replay(saved, classes).counterExample().orElseThrow());

            String mended = source.replace("Files.move(", "sync(\"settings.new\"); Files.move(");
            Javac.compile(directory, Map.of("Settings", mended)).close();
            assertEquals(Verdict.COMPLETE, checker.explore().verdict());
        }
    }
}
