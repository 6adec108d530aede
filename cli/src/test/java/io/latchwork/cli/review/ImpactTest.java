package io.latchwork.cli.review;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.cli.Key;
import io.latchwork.cli.library.Classes;
import io.latchwork.cli.library.Sources;
import io.latchwork.cli.run.Job;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImpactTest {
    private static final String LIBRARY = "algorithms/src/main/java/io/latchwork/";

    private static Classes library;

    /** Here groupcommit uses a constant of waituntilfree, which uses lwlock, which alone names the shared class. */
    @BeforeAll
    static void compile(@TempDir Path folder) throws Exception {
        library = Sources.compile(
                folder,
                Map.of(
                        "io/latchwork/internal/Shared",
                        "package io.latchwork.internal; public class Shared {}",
                        "io/latchwork/lwlock/A",
                        "package io.latchwork.lwlock; public class A { class In extends io.latchwork.internal.Shared {} }",
                        "io/latchwork/waituntilfree/B",
                        "package io.latchwork.waituntilfree; public class B { public static final int N = 1; io.latchwork.lwlock.A a; }",
                        "io/latchwork/groupcommit/C",
                        "package io.latchwork.groupcommit; class C { int n = io.latchwork.waituntilfree.B.N; }"));
    }

    private static Impact of(String... paths) {
        return new Impact(List.of(paths), library);
    }

    private static List<String> jobs(Impact impact) {
        return impact.jobs().stream()
                .map(job -> job.key() + " " + job.harness())
                .toList();
    }

    @Test
    void aChangedKeyGetsEveryHarnessAndThoseThatUseItGetTwo() {
        Impact impact = of(LIBRARY + "waituntilfree/B.java");
        assertEquals(List.of(Key.GROUPCOMMIT), impact.dependents());
        assertEquals(
                List.of(
                        "waituntilfree model",
                        "waituntilfree properties",
                        "waituntilfree spin",
                        "waituntilfree lincheck",
                        "waituntilfree jcstress",
                        "waituntilfree proof",
                        "groupcommit model",
                        "groupcommit properties"),
                jobs(impact));
        assertEquals(
                List.of(Key.WAITUNTILFREE, Key.GROUPCOMMIT),
                of(LIBRARY + "lwlock/A.java").dependents());
    }

    @Test
    void newCodeMeetsTheTestsOfTheWholeLibraryBeforeThoseOfOtherKeys() {
        Impact impact = of(LIBRARY + "waituntilfree/B.java");
        assertEquals(
                List.of("waituntilfree", "internal", "monitoring", "promises", "groupcommit"),
                impact.jobs(true).stream().map(Job::key).distinct().toList());
        assertEquals(impact.jobs(), impact.jobs(false));
    }

    @Test
    void sharedCodeCountsForEveryKeyThatUsesIt() {
        Impact impact = of(LIBRARY + "internal/Shared.java");
        assertEquals(Set.of(Key.LWLOCK, Key.WAITUNTILFREE, Key.GROUPCOMMIT), impact.changed);
        assertEquals(List.of(LIBRARY + "internal/Shared.java"), impact.sourcesOf(Key.GROUPCOMMIT));
    }

    @Test
    void aKeysModelChecksAndKnownBugsCountForItAlone() {
        for (String path : List.of(
                "specs/src/main/promela/lwlock/model.pml",
                "properties/src/test/java/io/latchwork/lwlock/LWLockCheck.java",
                "algorithms/known-bugs/lwlock/no-unpark.patch")) {
            assertEquals(List.of(Key.LWLOCK), of(path).keys());
        }
    }

    @Test
    void aChangeToAHarnessRunsThatHarnessOnEveryKey() {
        assertEquals(
                Stream.of(Key.values()).map(key -> key + " model").toList(),
                jobs(of("checker/src/main/java/io/latchwork/checker/Checker.java")));
    }

    @Test
    void otherFilesChangeNoAlgorithm() {
        Impact impact = of("docs/lwlock.md", LIBRARY + "lwlock/package-info.java", "cli/pom.xml");
        assertEquals(List.of(), impact.keys());
        assertEquals(3, impact.unreviewed.size());
    }
}
