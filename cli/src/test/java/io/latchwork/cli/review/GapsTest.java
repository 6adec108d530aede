package io.latchwork.cli.review;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.cli.Harness;
import io.latchwork.cli.check.CheckRun;
import io.latchwork.cli.library.Classes;
import io.latchwork.cli.library.Coverage;
import io.latchwork.cli.library.Sources;
import io.latchwork.cli.mutants.Trial;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.TextFormat;
import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.FakeHarness;
import io.latchwork.cli.run.InScratch;
import io.latchwork.cli.run.Job;
import io.latchwork.cli.run.JobRunner;
import io.latchwork.kit.JUnitHarness;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class GapsTest extends InScratch {
    private static final String NAME = "io/latchwork/lwlock/A";
    private static final String FILE = Classes.sourceOf(NAME);
    private static final String CODE = """
            package io.latchwork.lwlock;
            class A {
                int count;
                void add() {
                    count++;
                }
                int peek() {
                    return count;
                }
                void twice() {
                    count *= 2;
                }
            }
            """;
    private static final String CHECKS = """
            package io.latchwork.lwlock;
            import io.latchwork.kit.*;
            import org.junit.jupiter.api.*;
            class ACheck {
                @AfterEach void claim() { Checked.within(Verdict.SAMPLED, "one call"); }
                @Test void makes() { new A(); }
                @Test void adds() { new A().add(); }
                @Test void peeks() { new A().peek(); }
                @Test void doubles() { new A().twice(); }
            }
            """;

    private Classes library;
    private CheckRun run;

    /** Runs some of the checks as the model's and some as properties, and returns the gaps of a change of these lines. */
    private List<Warning> gaps(List<String> model, List<String> properties, int... lines) throws Exception {
        Path folder = scratch.newFolder();
        library = Sources.compile(folder, Map.of(NAME, CODE, NAME + "Check", CHECKS));
        List<String> harness = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                folder + File.pathSeparator + System.getProperty("java.class.path"),
                JUnitHarness.class.getName());
        Coverage coverage = new Coverage(List.of(FILE), library, scratch);
        JobRunner.Launcher launcher =
                coverage.watching(job -> job.isCanary() ? FakeHarness.command("fails", job) : harness);
        run = new CheckRun(new JobRunner(launcher, scratch), new Deadline(Duration.ofHours(1)), quiet);
        run.checkOnce(List.of(
                new Job(Harness.MODEL, "lwlock", model, false, 1),
                new Job(Harness.PROPERTIES, "lwlock", properties, false, 1)));
        SortedMap<Integer, String> added = new TreeMap<>();
        for (int line : lines) {
            added.put(line, "");
        }
        return new Gaps(library, coverage.reachOf(run.results()))
                .in(new ChangedFile(FILE, false, "", CODE, new TreeMap<>(), added));
    }

    private Report report(List<Warning> warnings, boolean strict) {
        return new ReviewReport(new Change("0123456789", List.of()), new Impact(List.of(FILE), library), strict)
                .of(run, List.of(), warnings, List.of(), Map.of(), List.of());
    }

    private String conclusion(List<Warning> warnings) {
        return new TextFormat(false).write(report(warnings, false)).strip().replaceFirst("(?s).*\n", "");
    }

    @Test
    void aChangedClaimIsInTheConclusionAndFailsAStrictReview() throws Exception {
        assertEquals(List.of(), gaps(List.of("adds"), List.of("makes"), 5));
        List<Warning> warnings = ClaimWarnings.in(new ChangedFile(
                "A.protocol", false, "invariant Safe: x", "invariant Safe: y", new TreeMap<>(), new TreeMap<>()));
        assertEquals(
                "2 passed, 0 failed. NOT FULLY CHECKED. The change alters what A.protocol claims, which its proof cannot"
                        + " judge: `invariant Safe: x` is now `invariant Safe: y`.",
                conclusion(warnings));
        assertEquals(0, report(warnings, false).exitStatus());
        assertEquals(3, report(warnings, true).exitStatus());
    }

    @Test
    void aLineThatNoCheckReachesIsInTheConclusionAndFailsAStrictReview() throws Exception {
        List<Warning> warnings = gaps(List.of("adds"), List.of("peeks", "makes"), 3, 5, 8, 11);
        assertEquals(
                "3 passed, 0 failed. 1 warning. NOT FULLY CHECKED. The change touches lines of A.java that no check executed: 11.",
                conclusion(warnings));
        assertEquals(
                "touches lines of A.java that no concurrent check executed: 8",
                warnings.get(1).message());
        assertEquals(0, report(warnings, false).exitStatus());
        assertEquals(3, report(warnings, true).exitStatus());

        List<Warning> mereWarning = warnings.subList(1, 2);
        assertEquals(0, report(mereWarning, true).exitStatus());
        assertTrue(conclusion(mereWarning).contains("Checked within these bounds"));
    }

    @Test
    void aWriteOfAFieldThatOnlyOneThreadHasTriedFailsAStrictReview() throws Exception {
        List<Warning> warnings = gaps(List.of("adds"), List.of("doubles"), 5, 11);
        assertEquals(
                "2 passed, 0 failed. NOT FULLY CHECKED. The change touches lines of A.java that write a field, and that"
                        + " no concurrent check executed: 11.",
                conclusion(warnings));
        assertEquals(3, report(warnings, true).exitStatus());
    }

    private static Trial mutant(int line, Trial.Status status, String check) {
        return new Trial("lwlock", "A.add:" + line, "swap", FILE, line, "", status, check, "", 0);
    }

    @Test
    void aLineWhoseMutantsPassOrWereNotTriedFailsAStrictReview() throws Exception {
        assertEquals(List.of(), gaps(List.of("adds"), List.of("makes"), 5));
        List<Warning> warnings = Gaps.among(List.of(
                mutant(1, Trial.Status.CAUGHT, "adds"),
                mutant(2, Trial.Status.EQUIVALENT, null),
                mutant(3, Trial.Status.UNFINISHED, "hangs"),
                mutant(4, Trial.Status.UNFINISHED, null),
                mutant(5, Trial.Status.SURVIVED, null),
                mutant(5, Trial.Status.SURVIVED, null),
                mutant(6, Trial.Status.NOT_TRIED, null)));
        assertEquals(
                "2 passed, 0 failed. NOT FULLY CHECKED."
                        + " The change touches lines of A.java whose mutants no check catches: 5."
                        + " The change touches lines of A.java whose mutants need a longer --budget: 4, 6.",
                conclusion(warnings));
        assertEquals(0, report(warnings, false).exitStatus());
        assertEquals(3, report(warnings.subList(0, 1), true).exitStatus());
        assertEquals(3, report(warnings.subList(1, 2), true).exitStatus());
    }

    @Test
    void aClassThatTheModelOnlyConstructsIsUnderNoConcurrentCheck() throws Exception {
        List<Warning> warnings = gaps(List.of("makes"), List.of("adds"), 5);
        assertTrue(conclusion(warnings)
                .endsWith("alters A.java, which has shared state and is under no concurrent check."));
        assertEquals(3, report(warnings, true).exitStatus());
    }

    @Test
    void aClassHasSharedStateIfSomethingInItCanChange() throws Exception {
        for (String field : List.of(
                "int a;", "final int[] a = {};", "static final java.util.List<A> a = null;", "class In { int a; }")) {
            assertTrue(with(field).hasSharedState(FILE), field);
        }
        assertFalse(with("final int a = 1; final String b = null; final Runnable c = null;")
                .hasSharedState(FILE));
    }

    private Classes with(String members) throws Exception {
        return Sources.compile(
                scratch.newFolder(), Map.of(NAME, "package io.latchwork.lwlock; class A { " + members + " }"));
    }
}
