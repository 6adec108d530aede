package io.latchwork.cli.bugs;

import io.latchwork.cli.Harness;
import io.latchwork.cli.bugs.KnownBug.Check;
import io.latchwork.cli.run.Cores;
import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.Job;
import io.latchwork.cli.run.JobRunner;
import io.latchwork.cli.run.Result;
import io.latchwork.kit.Settings;
import io.latchwork.kit.Verdict;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs checks on a build that has one known bug in it. Only a counter-example is a catch. */
final class Hunter {
    private static final Duration LIMIT_FOR_A_JOB = Duration.ofMinutes(5);

    private final KnownBug bug;
    private final JobRunner runner;
    private final Deadline deadline;
    private final PrintWriter progress;
    private final List<Result> failures = new ArrayList<>();
    private final List<String> missedBy = new ArrayList<>();
    private final List<String> unfinished = new ArrayList<>();
    private final List<String> wronglyNamed = new ArrayList<>();
    private final long start = System.nanoTime();

    Hunter(KnownBug bug, JobRunner runner, Deadline deadline, PrintWriter progress) {
        this.bug = bug;
        this.runner = runner;
        this.deadline = deadline;
        this.progress = progress;
    }

    /** Tries the named checks in their order, and then whole harnesses, until one catches the bug. */
    Hunt untilCaught(List<Harness> harnesses) throws IOException, InterruptedException {
        for (Check check : bug.namedChecks()) {
            if (failures.isEmpty() && harnesses.contains(check.harness())) {
                runNamed(check.harness(), List.of(check.name()));
            }
        }
        for (Harness harness : harnesses) {
            if (failures.isEmpty() && bug.isVisibleTo(harness)) {
                runAll(harness);
            }
        }
        return hunt();
    }

    /** Tries every named check, and every harness until that harness catches the bug. */
    Hunt underEach(List<Harness> harnesses) throws IOException, InterruptedException {
        for (Harness harness : harnesses) {
            List<String> names = bug.namedChecks().stream()
                    .filter(check -> check.harness() == harness)
                    .map(Check::name)
                    .toList();
            int before = failures.size();
            if (!names.isEmpty()) {
                runNamed(harness, names);
            }
            if (failures.size() == before && bug.isVisibleTo(harness)) {
                runAll(harness);
            }
        }
        return hunt();
    }

    private void runNamed(Harness harness, List<String> names) throws IOException, InterruptedException {
        JobRunner.Outcome outcome = run(harness, names, names.size() == 1);
        List<Result> failed = Result.having(Verdict.FAILED, outcome.results());
        failures.addAll(failed);
        for (String name : names) {
            if (failed.stream().noneMatch(result -> result.name().equalsIgnoreCase(name))
                    && outcome.notChecked().stream()
                            .noneMatch(check -> check.name().equalsIgnoreCase(name))
                    && !deadline.hasPassed()) {
                wronglyNamed.add(new Check(harness, name).toString());
            }
        }
    }

    private void runAll(Harness harness) throws IOException, InterruptedException {
        List<Result> results = run(harness, List.of(), true).results();
        switch (Result.worst(results)) {
            case FAILED -> failures.addAll(Result.having(Verdict.FAILED, results));
            case INCOMPLETE -> unfinished.add(harness.toString());
            case COMPLETE, BOUNDED, SAMPLED -> missedBy.add(harness.toString());
        }
    }

    private JobRunner.Outcome run(Harness harness, List<String> names, boolean untilCaught)
            throws IOException, InterruptedException {
        Job job = new Job(harness, bug.key().toString(), names, false, Settings.DEFAULT_SEED);
        return Cores.reservedFor(harness, () -> {
            Duration limit = deadline.atMost(LIMIT_FOR_A_JOB);
            return untilCaught ? runner.runUntilFailure(job, limit, this::show) : runner.run(job, limit, this::show);
        });
    }

    private void show(Result result) {
        String news = result.verdict().passed()
                ? "missed it"
                : (result.verdict() == Verdict.FAILED ? "caught it: " : "INCOMPLETE: ") + result.bounds();
        progress.println(bug.key() + " " + bug.name() + ": " + result.harness() + "/" + result.name() + " " + news);
    }

    private Hunt hunt() {
        String error = null;
        if (failures.isEmpty() && !unfinished.isEmpty()) {
            error = "nothing caught it, and " + String.join(" and ", unfinished) + " did not finish";
        } else if (failures.isEmpty() && missedBy.isEmpty()) {
            error = "no harness that was asked for reads what it changes";
        }
        return new Hunt(
                bug.key().toString(),
                bug.name(),
                failures.stream().map(Result::harness).distinct().toList(),
                missedBy,
                unfinished,
                failures.stream()
                        .map(result ->
                                new Hunt.Catch(result.harness(), result.name(), result.bounds(), result.seconds()))
                        .toList(),
                wronglyNamed,
                Deadline.secondsSince(start),
                error);
    }
}
