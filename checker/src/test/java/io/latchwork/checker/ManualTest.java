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

        try (URLClassLoader classes = Javac.compile(directory, Map.of("Mailbox", source))) {
            Checker checker = Checker.of(classes, "Mailbox").saveIn(directory);
            String story = checker.explore().counterExample().orElseThrow().toString();
            assertTrue(page.contains(story), story);

            // The same loader throughout, so each verdict also shows that no old class was kept.
            Javac.compile(directory, Map.of("Mailbox", source.replace("setOpaque", "setRelease")))
                    .close();
            assertEquals(Set.of("hello", "nothing yet"), checker.verify().outcomes());
            Javac.compile(directory, Map.of("Mailbox", source)).close();
            assertEquals(Verdict.FAILED, checker.explore().verdict());
        }
    }
}
