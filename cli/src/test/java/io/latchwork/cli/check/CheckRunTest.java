package io.latchwork.cli.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.TextFormat;
import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.FakeHarness;
import io.latchwork.cli.run.InScratch;
import io.latchwork.cli.run.Job;
import io.latchwork.cli.run.JobRunner;
import io.latchwork.cli.run.Result;
import io.latchwork.kit.Verdict;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckRunTest extends InScratch {
    private static final List<Key> KEYS = List.of(Key.LWLOCK, Key.GROUPCOMMIT);
    private static final List<Harness> HARNESSES = List.of(Harness.LINCHECK);
    private static final List<Job> JOBS = KEYS.stream()
            .map(key -> new Job(Harness.LINCHECK, key.toString(), List.of(), false, 1))
            .toList();

    /** Canaries fail and checks pass, unless the map says otherwise for a key. */
    private CheckRun run(Duration budget, Map<String, String> behaviours) throws Exception {
        JobRunner.Launcher fake = job ->
                FakeHarness.command(behaviours.getOrDefault(job.key(), job.isCanary() ? "fails" : "passes"), job);
        CheckRun run = new CheckRun(new JobRunner(fake, scratch), new Deadline(budget), quiet);
        run.checkOnce(JOBS);
        return run;
    }

    private CheckRun run(Map<String, String> behaviours) throws Exception {
        return run(Duration.ofMinutes(2), behaviours);
    }

    private static List<Verdict> verdicts(CheckRun run) {
        return run.results().stream().map(Result::verdict).toList();
    }

    private static String report(CheckRun run) {
        return report(run, false);
    }

    private static String report(CheckRun run, boolean bounds) {
        Report report = new Report("check", run.results());
        CheckReport checks = new CheckReport(KEYS, HARNESSES, run.results(), run.notChecked());
        report.showDetails(bounds);
        checks.addResults(report);
        checks.vouchIfPassed(report);
        checks.addNotChecked(report, List.of());
        assertEquals(Result.worst(run.results()).exitStatus(), report.exitStatus());
        return new TextFormat(false).write(report);
    }

    @Test
    void nothingToRunIsNoPass() throws Exception {
        CheckRun run = new CheckRun(
                new JobRunner(job -> List.of("true"), scratch), new Deadline(Duration.ofMinutes(1)), quiet);
        run.checkOnce(List.of());
        run.useRestOfBudget();
        assertEquals(Verdict.INCOMPLETE, Result.worst(run.results()));
        assertTrue(report(run).contains("INCOMPLETE: nothing ran"));
    }

    @Test
    void aFailureIsSavedWithItsSeedUntilThatSeedPasses() throws Exception {
        SavedFailures saved = new SavedFailures(checkout);
        write("target/failures.json", "{damaged");
        assertEquals(List.of(), saved.jobs());
        CheckRun run = run(Map.of("lwlock", "fails"));
        saved.update(JOBS, run);
        assertEquals(List.of(JOBS.get(0).only(List.of("first"))), saved.jobs());

        run = run(Map.of("groupcommit", "failsWithSeed3"));
        run.useRestOfBudget();
        saved.update(JOBS, run);
        saved.update(JOBS, run(Map.of()));
        assertEquals(List.of(new Job(Harness.LINCHECK, "groupcommit", List.of("first"), false, 3)), saved.jobs());
    }

    @Test
    void aPassShowsWhatWasNotCheckedAndOnRequestItsBounds() throws Exception {
        CheckRun run = run(Map.of());
        assertEquals(0, Result.worst(run.results()).exitStatus());
        assertEquals("""

                The weakest verdict, and the number of checks
                             lincheck
                ----------------------
                lwlock       SAMPLED 1
                groupcommit  SAMPLED 1

                Not checked
                - lwlock lincheck wide: too few cores
                - groupcommit lincheck wide: too few cores

                2 passed, 0 failed. Checked within these bounds; --bounds lists them.
                """, report(run));
        assertTrue(report(run, true).contains("groupcommit lincheck first  SAMPLED  ten runs"));
    }

    @Test
    void theTableOfEveryKeyAndHarnessFitsAScreen() {
        List<Result> results = new ArrayList<>();
        for (Key key : Key.values()) {
            for (Harness harness : Harness.values()) {
                for (int check = 0; check < 20 && key.isCheckedBy(harness); check++) {
                    results.add(new Result(
                            "" + key,
                            "" + harness,
                            "c" + check,
                            Verdict.COMPLETE,
                            "x ".repeat(99),
                            0,
                            null,
                            null,
                            null));
                }
            }
        }
        Report report = new Report("check", results);
        new CheckReport(List.of(Key.values()), List.of(Harness.values()), results, List.of()).addResults(report);
        String text = new TextFormat(false).write(report);
        assertTrue(text.lines().count() <= 24 && text.lines().allMatch(line -> line.length() <= 100), text);
    }

    @Test
    void aRunThatFailsFastPrintsTheFailureAndEndsTheRest() throws Exception {
        StringWriter said = new StringWriter();
        JobRunner.Launcher fake =
                job -> FakeHarness.command(job.key().equals("lwlock") ? "failsAndGoesOn" : "hangs", job);
        CheckRun run =
                new CheckRun(new JobRunner(fake, scratch), new Deadline(Duration.ofHours(1)), new PrintWriter(said));
        run.failFast(Duration.ZERO);
        run.checkOnce(JOBS);
        assertEquals(List.of(Verdict.FAILED), verdicts(run));
        assertTrue(run.stoppedEarly());
        assertTrue(said.toString().contains("lost update\n  step one\n  step two\nTo repeat"), said::toString);
    }

    @Test
    void aJobThatRunsAsTimeAllowsIsCutShortAndNamed() throws Exception {
        JobRunner.Launcher fake = job ->
                FakeHarness.command(job.isCanary() ? "fails" : job.key().equals("lwlock") ? "passes" : "hangs", job);
        CheckRun run = new CheckRun(new JobRunner(fake, scratch), new Deadline(Duration.ofHours(1)), quiet);
        run.asTimeAllows(JOBS.subList(1, 2), Duration.ofMillis(200));
        run.checkOnce(JOBS);
        assertEquals(List.of(Verdict.SAMPLED), verdicts(run));
        assertEquals(JOBS.subList(1, 2), run.partlyRun());
    }

    @ParameterizedTest
    @CsvSource({"false, lincheck jcstress", "true, lincheck jcstress spin"})
    void aStressRunOrADeepSearchBySpinNeverOverlapsAnotherJob(boolean deep, String loners) throws Exception {
        Path running = Files.createDirectory(scratch.newFolder().resolve("running"));
        JobRunner.Launcher fake = job -> {
            List<String> command = new ArrayList<>(FakeHarness.command(job.isCanary() ? "fails" : "passes", job));
            String mark = "'" + running.resolve(job.harness() + job.key()) + "'";
            String alone = "[ $(ls '" + running + "' | wc -l) = 1 ] || exit 1; ";
            command.set(
                    2,
                    "touch " + mark + "; sleep 0.1; " + (loners.contains("" + job.harness()) ? alone : "") + "rm "
                            + mark + "; " + command.get(2));
            return command;
        };
        CheckRun run = new CheckRun(new JobRunner(fake, scratch), new Deadline(Duration.ofHours(1)), quiet);
        run.checkOnce(Stream.of(Harness.values())
                .flatMap(harness -> KEYS.stream().map(key -> new Job(harness, "" + key, List.of(), deep, 1)))
                .toList());
        assertEquals(Collections.nCopies(2 * Harness.values().length, Verdict.SAMPLED), verdicts(run));
    }

    @Test
    void aFailureOutranksAnIncompleteCheckAndSaysHowToRepeatIt() throws Exception {
        CheckRun run = run(Map.of("lwlock", "fails", "groupcommit", "silent"));
        assertEquals(List.of(Verdict.FAILED, Verdict.INCOMPLETE), verdicts(run));
        assertEquals(1, Result.worst(run.results()).exitStatus());
        String report = report(run);
        assertTrue(
                report.contains(
                        "  step two\nTo repeat: ./latchwork check lwlock --with lincheck --only first --seed 1"),
                report);
        assertFalse(report.contains("Checked within"));
    }

    @Test
    void nothingPassesUnlessTheCanaryFailed() throws Exception {
        for (String canary : List.of("passes", "silent")) {
            CheckRun run = run(Map.of("canary", canary));
            assertEquals(List.of(Verdict.INCOMPLETE, Verdict.INCOMPLETE), verdicts(run));
            assertEquals(3, Result.worst(run.results()).exitStatus());
        }
    }

    @Test
    void aCrashAfterTheLastCheckIsNoPass() throws Exception {
        CheckRun run = run(Map.of("lwlock", "crashesAtTheEnd"));
        assertEquals(Verdict.INCOMPLETE, Result.worst(run.results()));
        assertTrue(report(run).contains("last words"));
    }

    @Test
    void aHangIsKilledWithItsChildrenAndTheNextJobStillRuns() throws Exception {
        List<ProcessHandle> sleepers = new CopyOnWriteArrayList<>();
        Thread watcher = new Thread(() -> {
            while (sleepers.isEmpty() && !Thread.currentThread().isInterrupted()) {
                ProcessHandle.current()
                        .descendants()
                        .filter(child -> child.info().command().orElse("").endsWith("sleep"))
                        .forEach(sleepers::add);
                LockSupport.parkNanos(50_000_000);
            }
        });
        watcher.start();
        CheckRun run = run(Duration.ofSeconds(4), Map.of("lwlock", "hangs"));
        watcher.interrupt();
        assertEquals(List.of(Verdict.INCOMPLETE, Verdict.INCOMPLETE, Verdict.SAMPLED), verdicts(run));
        assertTrue(run.results().get(0).bounds().startsWith("did not finish"));
        assertTrue(run.results().get(1).bounds().startsWith("did not start"));
        assertEquals(1, sleepers.size());
        // An orphan may stay a zombie, which has no command.
        while (sleepers.get(0).info().command().isPresent()) {
            TimeUnit.MILLISECONDS.sleep(10);
        }
    }

    @Test
    void aSpentBudgetIsNoPass() throws Exception {
        assertEquals(List.of(Verdict.INCOMPLETE, Verdict.INCOMPLETE), verdicts(run(Duration.ofNanos(1), Map.of())));
    }

    @Test
    void theRestOfABudgetGoesOnLaterSeeds() throws Exception {
        CheckRun run = run(Map.of("groupcommit", "failsWithSeed3"));
        run.useRestOfBudget();
        assertEquals(List.of(Verdict.SAMPLED, Verdict.FAILED), verdicts(run));
        assertEquals(
                "ten runs; extra rounds with later seeds: 2",
                run.results().get(0).bounds());
        assertTrue(run.results().get(1).repeat().endsWith("--seed 3"));
    }

    @Test
    void theRoundThatTheBudgetCutsOffTakesNothingAway() throws Exception {
        long start = System.nanoTime();
        CheckRun run = run(Duration.ofSeconds(2), Map.of());
        run.useRestOfBudget();
        assertEquals(List.of(Verdict.SAMPLED, Verdict.SAMPLED), verdicts(run));
        assertTrue(System.nanoTime() - start >= TimeUnit.SECONDS.toNanos(2), "all of the budget is used");
    }
}
