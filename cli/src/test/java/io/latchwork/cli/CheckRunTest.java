package io.latchwork.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.kit.Verdict;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckRunTest {
    private static final List<Key> KEYS = List.of(Key.LWLOCK, Key.GROUPCOMMIT);
    private static final List<Harness> HARNESSES = List.of(Harness.LINCHECK);

    @TempDir
    Path checkout;

    private Scratch scratch;

    @BeforeEach
    void openScratch() throws IOException {
        scratch = new Scratch(checkout);
    }

    @AfterEach
    void nothingIsLeftBehind() throws IOException {
        scratch.close();
        try (Stream<Path> files = Files.list(checkout.resolve("target"))) {
            assertEquals(List.of(), files.toList());
        }
    }

    /** Canaries fail and checks pass, unless the map says otherwise for a key. */
    private CheckRun run(Duration budget, Map<String, String> behaviours) throws Exception {
        JobRunner.Launcher fake = job -> FakeHarness.command(
                behaviours.getOrDefault(job.key(), job.isCanary() ? "fails" : "passes"), job.seed());
        CheckRun run = new CheckRun(new JobRunner(fake, scratch), budget, new PrintWriter(new StringWriter()));
        run.checkOnce(KEYS, HARNESSES, List.of(), false, 1);
        return run;
    }

    private CheckRun run(Map<String, String> behaviours) throws Exception {
        return run(Duration.ofMinutes(2), behaviours);
    }

    private static List<Verdict> verdicts(CheckRun run) {
        return run.results().stream().map(Result::verdict).toList();
    }

    private static String report(CheckRun run) {
        StringWriter text = new StringWriter();
        new CheckReport(KEYS, HARNESSES, run.results(), run.notChecked()).print(new PrintWriter(text));
        return text.toString();
    }

    @Test
    void aPassShowsItsBoundsAndWhatWasNotChecked() throws Exception {
        CheckRun run = run(Map.of());
        assertEquals(0, Result.worst(run.results()).exitStatus());
        assertEquals("""

                             lincheck
                ---------------------
                lwlock       SAMPLED
                             ten runs
                ---------------------
                groupcommit  SAMPLED
                             ten runs
                ---------------------
                Not checked here: lwlock lincheck wide: too few cores
                Not checked here: groupcommit lincheck wide: too few cores
                2 passed, 0 failed
                Checked within these bounds.
                """, report(run));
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
        CheckRun run = run(Duration.ofSeconds(16), Map.of("lwlock", "hangs"));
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
        CheckRun run = run(Duration.ofSeconds(10), Map.of());
        run.useRestOfBudget();
        assertEquals(List.of(Verdict.SAMPLED, Verdict.SAMPLED), verdicts(run));
        assertTrue(System.nanoTime() - start >= TimeUnit.SECONDS.toNanos(10), "all of the budget is used");
    }
}
