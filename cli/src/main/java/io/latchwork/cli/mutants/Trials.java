package io.latchwork.cli.mutants;

import io.latchwork.cli.Harness;
import io.latchwork.cli.library.Coverage;
import io.latchwork.cli.library.LibraryCopy;
import io.latchwork.cli.mutants.Trial.Status;
import io.latchwork.cli.options.Choices;
import io.latchwork.cli.run.Build;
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
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tries mutants, each against the checks that reach its lines, until the first of them fails. */
public final class Trials {
    /** So many of the likeliest checks run first, whichever harness they are in, before the rest of any harness. */
    private static final int FIRST_ROUND = 8;

    /** A check hangs once it has taken this long, and this many times as long as it took without the mutant. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final int SLOWDOWN = 4;

    private final LibraryCopy copies;
    private final Function<Build, JobRunner.Launcher> launchers;
    private final Coverage.Reach reach;
    private final Deadline deadline;
    private final PrintWriter progress;
    private final Map<String, Integer> catches = new ConcurrentHashMap<>();

    public Trials(LibraryCopy copies, Coverage.Reach reach, Deadline deadline, PrintWriter progress) {
        this(copies, Build::briefly, reach, deadline, progress);
    }

    Trials(
            LibraryCopy copies,
            Function<Build, JobRunner.Launcher> launchers,
            Coverage.Reach reach,
            Deadline deadline,
            PrintWriter progress) {
        this.copies = copies;
        this.launchers = launchers;
        this.reach = reach;
        this.deadline = deadline;
        this.progress = progress;
    }

    /**
     * Returns a trial for each mutant that compiles, in their order. They run in a shuffled order, so that what fits in
     * a budget is a fair sample.
     *
     * @param deep whether to try the mutants that are recorded as equivalent too, and the checks of every key
     */
    public List<Trial> run(List<Mutant> mutants, boolean deep) throws IOException, InterruptedException {
        Map<String, String> equivalents = Equivalents.in(copies.build().checkout());
        List<Mutant> shuffled = new ArrayList<>(mutants);
        Collections.shuffle(shuffled, new Random(Settings.DEFAULT_SEED));
        List<Cores.Task<Optional<Trial>>> tasks = new ArrayList<>();
        for (Mutant mutant : shuffled) {
            Optional<Trial> recorded = Optional.ofNullable(equivalents.get(mutant.name()))
                    .map(reason -> Trial.of(mutant, Status.EQUIVALENT, null, reason, 0));
            tasks.add(() -> recorded.isPresent() && !deep
                    ? recorded
                    : tryOne(mutant, deep)
                            .map(trial -> trial.status() == Status.SURVIVED ? recorded.orElse(trial) : trial));
        }
        Map<String, Trial> byName = new HashMap<>();
        Cores.sideBySide(Cores.lanes(), tasks)
                .forEach(tried -> tried.ifPresent(trial -> byName.put(trial.name(), trial)));
        return mutants.stream()
                .flatMap(mutant -> Optional.ofNullable(byName.get(mutant.name())).stream())
                .toList();
    }

    private Optional<Trial> tryOne(Mutant mutant, boolean everyKey) throws IOException, InterruptedException {
        if (deadline.hasPassed()) {
            return Optional.of(Trial.of(mutant, Status.NOT_TRIED, null, "the budget ran out before it was tried", 0));
        }
        Build build;
        try {
            build = mutant.maker().build(copies);
        } catch (LibraryCopy.DoesNotCompile e) {
            return Optional.empty();
        }
        Trial trial = hunt(mutant, build, withUnitTests(checksFor(mutant, everyKey), mutant));
        copies.scratch().remove(build.sources());
        progress.println("%-10s %s at %s: %s"
                .formatted(
                        trial.status(),
                        trial.name(),
                        mutant.place(),
                        trial.check() != null ? trial.check() : trial.reason()));
        return Optional.of(trial);
    }

    /** Returns the checks that reach the mutant, the likeliest to catch it soon first. */
    private List<Result> checksFor(Mutant mutant, boolean everyKey) {
        List<Result> all = reach.checksAt(mutant.file(), mutant.lines());
        List<Result> own =
                all.stream().filter(check -> check.key().equals(mutant.key())).toList();
        Map<String, Integer> record = Map.copyOf(catches);
        return (everyKey || own.isEmpty() ? all : own)
                .stream()
                        .sorted(Comparator.comparingDouble(check -> {
                            boolean blind = mutant.kind().needsARace() && harnessOf(check) != Harness.MODEL;
                            return (check.seconds() + 1)
                                    * (blind ? 10 : 1)
                                    / (1 + record.getOrDefault(mutant.file() + check.fullName(), 0));
                        }))
                        .toList();
    }

    /**
     * Adds the key's other unit tests that use the class. JaCoCo does not see a line whose call throws, and gives a
     * static initializer to the first check alone, so these may reach the mutant too.
     */
    private List<Result> withUnitTests(List<Result> checks, Mutant mutant) {
        Stream<Result> tests = reach.lines().entrySet().stream()
                .filter(check -> check.getValue().containsKey(mutant.file()))
                .map(Map.Entry::getKey)
                .filter(check ->
                        check.key().equals(mutant.key()) && check.name().contains("Test."));
        return Stream.concat(checks.stream(), tests).distinct().toList();
    }

    private Trial hunt(Mutant mutant, Build build, List<Result> checks) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Deque<Job> jobs =
                new ArrayDeque<>(jobsFor(checks.stream().limit(FIRST_ROUND).toList()));
        jobs.addAll(jobsFor(checks.stream().skip(FIRST_ROUND).toList()));
        List<Result> unfinished = new ArrayList<>();
        Set<String> passed = new HashSet<>();
        while (!jobs.isEmpty() && !deadline.hasPassed()) {
            Job job = jobs.remove();
            double slowest = checks.stream()
                    .filter(check -> job.names().contains(check.name()))
                    .mapToDouble(Result::seconds)
                    .max()
                    .orElse(0);
            JobRunner runner = new JobRunner(
                    launchers.apply(build), copies.scratch(), PATIENCE.plusSeconds((long) (SLOWDOWN * slowest)));
            JobRunner.Outcome outcome = runner.runUntilFailure(job, deadline.left(), result -> {});
            List<String> skipped = new ArrayList<>();
            for (Result result : outcome.results()) {
                if (result.verdict() == Verdict.FAILED) {
                    catches.merge(mutant.file() + result.fullName(), 1, Integer::sum);
                    return Trial.of(
                            mutant, Status.CAUGHT, result.fullName(), result.bounds(), Deadline.secondsSince(start));
                } else if (result.verdict().passed()) {
                    passed.add(result.fullName());
                } else if (result.bounds().startsWith(JobRunner.NOT_STARTED)) {
                    skipped.add(result.name());
                } else {
                    unfinished.add(result);
                }
            }
            // The checks behind one that hung still get their turn, after the other harnesses.
            if (!skipped.isEmpty() && skipped.size() < job.names().size()) {
                jobs.add(job.only(skipped));
            } else if (!skipped.isEmpty()) {
                unfinished.add(outcome.results().get(0));
            }
        }
        double seconds = Deadline.secondsSince(start);
        if (deadline.hasPassed() && passed.size() < checks.size()) {
            return Trial.of(mutant, Status.UNFINISHED, null, "the budget ran out before anything caught it", seconds);
        }
        if (!unfinished.isEmpty()) {
            Result first = unfinished.get(0);
            return Trial.of(mutant, Status.UNFINISHED, null, first.fullName() + ": " + first.bounds(), seconds);
        }
        String why = reach.checksAt(mutant.file(), mutant.lines()).isEmpty()
                ? "no check reaches it"
                : "it passed the checks that reach it, " + checks.size() + " in all";
        return Trial.of(mutant, Status.SURVIVED, null, why, seconds);
    }

    private static List<Job> jobsFor(List<Result> checks) {
        return Job.merge(checks.stream()
                .map(check ->
                        new Job(harnessOf(check), check.key(), List.of(check.name()), false, Settings.DEFAULT_SEED))
                .toList());
    }

    private static Harness harnessOf(Result check) {
        return Choices.parse("harness", Harness.values(), check.harness());
    }
}
