package io.latchwork.cli.mutants;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.cli.library.LibraryCopy;
import io.latchwork.cli.library.Sources;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.TextFormat;
import io.latchwork.cli.run.Build;
import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.InScratch;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs the mutants of a small library against its tests, in real JVMs. */
class MutationRunTest extends InScratch {
    private static final String LIBRARY = """
            package io.latchwork.lwlock;
            class Gate {
                static int next(int count) {
                    return count + 1;
                }
                static void open(java.util.concurrent.CountDownLatch latch) {
                    latch.countDown();
                }
                static void finish(java.util.concurrent.atomic.AtomicBoolean done) {
                    done.set(true);
                }
                static int twice(int count) {
                    return count * 2;
                }
            }
            """;
    private static final String TESTS = """
            package io.latchwork.lwlock;
            import static org.junit.jupiter.api.Assertions.*;
            import org.junit.jupiter.api.Test;
            class GateTest {
                %s
                @Test void counts() {
                    assertAll(() -> assertEquals(4, Gate.next(3)));
                }
                @Test void sleepsUntilOpen() throws Exception {
                    var latch = new java.util.concurrent.CountDownLatch(1);
                    Gate.open(latch);
                    if (!latch.await(6, java.util.concurrent.TimeUnit.SECONDS)) fail("still closed");
                }
                @Test void spinsUntilDone() {
                    var done = new java.util.concurrent.atomic.AtomicBoolean();
                    Gate.finish(done);
                    while (!done.get()) {}
                }
                @Test void doubles() {
                    assertEquals(0, Gate.twice(%s));
                }
            }
            @org.junit.jupiter.api.Disabled class ElsewhereTest {
                @Test void isLeftOut() {}
            }
            """;

    private Build build;
    private Report report;

    @BeforeEach
    void buildTheLibrary() throws IOException {
        Path sources = checkout.resolve(LibraryCopy.ALGORITHMS);
        build = new Build(checkout, checkout, checkout.resolve("classes"));
        Sources.compile(sources, Map.of("io/latchwork/lwlock/Gate", LIBRARY));
        compile(sources.resolve("io/latchwork/lwlock/Gate.java"), build.library());
        write(LibraryCopy.MODELS + "/common.pml", "");
        write("algorithms/target/quick/classpath.txt", "");
        write("properties/target/quick/classpath.txt", System.getProperty("java.class.path"));
    }

    @AfterEach
    void forgetTheRuns() throws IOException {
        scratch.remove(checkout.resolve(History.FOLDER));
    }

    private void compile(Path source, Path output) {
        String classPath = build.library() + File.pathSeparator + System.getProperty("java.class.path");
        String[] arguments = {"-g", "-proc:none", "-cp", classPath, "-d", output.toString(), source.toString()};
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments));
    }

    private String progressOfARun(String moreTests, String doubled) throws Exception {
        compile(write("GateTest.java", TESTS.formatted(moreTests, doubled)), build.testClasses("algorithms"));
        StringWriter progress = new StringWriter();
        report = new MutationRun(new LibraryCopy(build, scratch), List.of(Key.LWLOCK))
                .run(
                        new MutationRun.Wishes(
                                List.of(), List.of(Harness.PROPERTIES), false, true, Duration.ofSeconds(14)),
                        new Deadline(Duration.ofMinutes(4)),
                        new PrintWriter(progress));
        return progress.toString();
    }

    private static List<String> verdicts(String progress) {
        return progress.lines()
                .filter(line -> line.contains(" at Gate.java"))
                .map(line -> line.replaceFirst("(\\w+) +(\\S+):\\w+ at .*", "$2 $1"))
                .sorted()
                .toList();
    }

    @Test
    void eachMutantGetsItsOwnVerdictAndANewTestMeetsOnlyTheSurvivors() throws Exception {
        String first = progressOfARun("", "0");
        assertEquals(
                List.of(
                        "Gate.finish:skip-call UNFINISHED",
                        "Gate.next:arithmetic CAUGHT",
                        "Gate.next:return CAUGHT",
                        "Gate.open:skip-call CAUGHT",
                        "Gate.twice:arithmetic SURVIVED",
                        "Gate.twice:return SURVIVED"),
                verdicts(first),
                first);
        assertFalse(first.contains("INCOMPLETE"), first);

        String second = progressOfARun("@Test void added() { assertAll(() -> assertEquals(6, Gate.twice(3))); }", "0");
        assertEquals(
                List.of("Gate.finish:skip-call UNFINISHED", "Gate.twice:arithmetic CAUGHT", "Gate.twice:return CAUGHT"),
                verdicts(second),
                second);
        assertFalse(second.contains("GateTest.counts"), "its lambda has only been renumbered");
    }

    @Test
    void nothingSurvivesACheckThatDidNotRun() throws Exception {
        progressOfARun("@Test void crashes() { Runtime.getRuntime().halt(1); }", "0");
        String text = new TextFormat(false).write(report);
        assertTrue(text.contains("UNFINISHED Gate.twice:return") && !text.contains("SURVIVED"), text);
        assertEquals(3, report.exitStatus());
    }

    @Test
    void noMutantIsTriedWhileATestFailsWithoutAny() throws Exception {
        String progress = progressOfARun("", "1");
        assertTrue(progress.contains("GateTest.doubles: expected: <0> but was: <2>"), progress);
        assertEquals(List.of(), verdicts(progress));
    }
}
