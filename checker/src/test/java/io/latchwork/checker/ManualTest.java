package io.latchwork.checker;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
    @TempDir
    Path directory;

    @Test
    void theExampleFailsAsShownAndPassesOnceMended() throws IOException {
        String page = Files.readString(Path.of("../docs/checker.md"));
        String source = page.split("```java\n", 2)[1].split("```", 2)[0];

        String story = explore(source).counterExample().orElseThrow().toString();
        assertTrue(page.contains(story), story);

        Result mended = explore(source.replace("setOpaque", "setRelease"));
        assertEquals(Verdict.COMPLETE, mended.verdict());
        assertEquals(Set.of("hello", "nothing yet"), mended.outcomes());
    }

    private Result explore(String source) throws IOException {
        try (URLClassLoader classes = Javac.compile(directory, Map.of("Mailbox", source))) {
            return Checker.of(classes, "Mailbox").saveIn(directory).explore();
        }
    }
}
