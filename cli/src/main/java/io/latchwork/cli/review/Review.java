package io.latchwork.cli.review;

import io.latchwork.cli.Key;
import io.latchwork.cli.bench.BenchRunner;
import io.latchwork.cli.bugs.KnownBug;
import io.latchwork.cli.check.CheckRun;
import io.latchwork.cli.check.SavedFailures;
import io.latchwork.cli.library.Classes;
import io.latchwork.cli.library.Coverage;
import io.latchwork.cli.library.LibraryCopy;
import io.latchwork.cli.mutants.Check;
import io.latchwork.cli.mutants.History;
import io.latchwork.cli.mutants.Mutant;
import io.latchwork.cli.mutants.Mutants;
import io.latchwork.cli.mutants.Trial;
import io.latchwork.cli.mutants.Trials;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.review.Warning.Kind;
import io.latchwork.cli.run.Build;
import io.latchwork.cli.run.Cores;
import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.Git;
import io.latchwork.cli.run.Job;
import io.latchwork.cli.run.JobRunner;
import io.latchwork.cli.run.Result;
import io.latchwork.cli.run.Scratch;
import io.latchwork.kit.Measurement;
import io.latchwork.kit.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One review: the checks, the same failures on the base, what no check reached, the mutants and the benchmarks. */
final class Review {
    private static final Duration LIMIT_FOR_A_RERUN = Duration.ofMinutes(3);
    private static final Duration LIMIT_FOR_BENCHMARKS = Duration.ofMinutes(10);

    /** With the time for the reruns, a review ends within a minute of its first failure. */
    private static final Duration AFTER_A_FAILURE = Duration.ofSeconds(10);

    private static final Duration FOR_QUICK_RERUNS = Duration.ofSeconds(35);

    /** Without a budget these keep the review of one key to five minutes. */
    private static final Duration FOR_DEPENDENTS = Duration.ofSeconds(80);

    private static final Duration FOR_CHECKS_AND_MUTANTS = Duration.ofMinutes(4);
    private static final Duration LEAST_FOR_MUTANTS = Duration.ofSeconds(20);
    private static final Duration STRICT_FOR_MUTANTS = Duration.ofMinutes(30);

    /** What the flags ask for. */
    record Wishes(boolean strict, boolean keepGoing, boolean benchmarks, boolean hasBudget) {}

    /** The base's library, compiled. */
    private record Base(Build build, Classes classes) {}

    private final Build build;
    private final Scratch scratch;
    private final Change change;
    private final Wishes wishes;
    private final Deadline deadline;
    private final Deadline usualEnd = new Deadline(FOR_CHECKS_AND_MUTANTS);
    private final PrintWriter progress;
    private final Classes library;
    private final Impact impact;
    private final List<Warning> warnings = new ArrayList<>();
    private final List<String> notChecked = new ArrayList<>();

    Review(Build build, Scratch scratch, Change change, Wishes wishes, Deadline deadline, PrintWriter progress)
            throws IOException {
        this.build = build;
        this.scratch = scratch;
        this.change = change;
        this.wishes = wishes;
        this.deadline = deadline;
        this.progress = progress;
        library = new Classes(build.library());
        impact = new Impact(change.files().stream().map(ChangedFile::path).toList(), library);
    }

    Report run() throws IOException, InterruptedException {
        warnings.addAll(CheckWarnings.in(change));
        change.under(LibraryCopy.MODELS).forEach(file -> warnings.addAll(ClaimWarnings.in(file)));
        ReviewReport report = new ReviewReport(change, impact, wishes.strict());
        List<ChangedFile> sources = change.under(LibraryCopy.ALGORITHMS);
        if (impact.keys().isEmpty()) {
            addGaps(sources, new Coverage.Reach(Map.of()));
            return report.ofNoAlgorithm(warnings);
        }
        report.scope().forEach(progress::println);
        Base base = compileBase();
        List<Key> rewritten = impact.changed.stream()
                .filter(key -> impact.sourcesOf(key).stream()
                        .anyMatch(source -> base == null || !library.sameCode(source, base.classes)))
                .toList();
        if (base != null) {
            sources.forEach(file -> warnings.addAll(new AccessWarnings(base.classes, library).in(file)));
        }
        warnOfUnchangedModels(rewritten);
        warnOfPatchesThatNoLongerApply();

        List<ChangedFile> newCode = sources.stream()
                .filter(file -> base == null || !library.sameCode(file.path(), base.classes))
                .toList();
        Coverage coverage = new Coverage(newCode.stream().map(ChangedFile::path).toList(), library, scratch);
        CheckRun run = check(coverage.watching(build), !newCode.isEmpty());
        List<Failure> failures = rerun(run, base);
        List<Trial> mutants = List.of();
        if (Result.worst(run.results()).passed()) {
            Coverage.Reach reach = coverage.reachOf(run.results());
            addGaps(newCode, reach);
            proveTheInvariantsOfTheBase();
            mutants = tryMutants(newCode, reach);
            warnings.addAll(Gaps.among(mutants));
        } else if (!newCode.isEmpty()) {
            notChecked.add("Which changed lines the checks reach, and their mutants: some checks did not pass.");
        }

        Map<Key, BenchRunner.Outcome> benchmarks = new EnumMap<>(Key.class);
        if (!failures.isEmpty()) {
            notChecked.add("Speed: benchmarks are skipped once a check has failed.");
        } else if (!wishes.benchmarks()) {
            notChecked.add("Speed: the benchmarks were left out on request.");
        } else if (rewritten.isEmpty()) {
            notChecked.add("Speed: the library compiles to the same code as the base.");
        } else if (base != null) {
            for (Key key : rewritten) {
                measure(key, base, benchmarks);
            }
        }
        return report.of(run, failures, warnings, mutants, benchmarks, notChecked);
    }

    private @Nullable Base compileBase() throws InterruptedException {
        try {
            Build base = new LibraryCopy(build, scratch).at(change.base());
            return new Base(base, new Classes(base.library()));
        } catch (IOException e) {
            String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            notChecked.add("Speed and access modes: the base cannot be built: " + reason);
            return null;
        }
    }

    /** Runs the checks that have a saved counter-example, and then everything. */
    private CheckRun check(JobRunner.Launcher launcher, boolean hasNewCode) throws IOException, InterruptedException {
        SavedFailures saved = new SavedFailures(build.checkout());
        List<Job> first = saved.jobs().stream()
                .filter(job -> impact.jobs(hasNewCode).stream()
                        .anyMatch(own -> own.key().equals(job.key())))
                .toList();
        if (!first.isEmpty()) {
            progress.println("The checks that have a saved counter-example run first: " + first.size());
        }
        List<Job> jobs = Stream.concat(Job.merge(first).stream(), impact.jobs(hasNewCode).stream())
                .toList();
        Duration limit =
                CheckRun.usualLimit(impact.keys().size(), first.stream().anyMatch(Job::deep));
        CheckRun run = new CheckRun(
                new JobRunner(launcher, scratch), wishes.hasBudget() ? deadline : new Deadline(limit), progress);
        if (!wishes.keepGoing()) {
            run.failFast(AFTER_A_FAILURE);
        }
        if (!wishes.strict() && !wishes.hasBudget()) {
            run.asTimeAllows(impact.jobsOfDependents(), FOR_DEPENDENTS);
        }
        run.checkOnce(jobs);
        if (run.stoppedEarly()) {
            notChecked.add("The checks that had not finished soon after the first failure; --keep-going runs them.");
        }
        saved.update(jobs, run);
        return run;
    }

    /** Runs the checks that failed on the base. */
    private List<Failure> rerun(CheckRun run, @Nullable Base base) throws IOException, InterruptedException {
        Deadline end = wishes.keepGoing() ? deadline : new Deadline(deadline.atMost(FOR_QUICK_RERUNS));
        List<Cores.Task<Failure>> tasks = new ArrayList<>();
        for (Job job : run.failures()) {
            tasks.add(() -> base == null
                    ? Failure.unknown(job, "the base does not compile")
                    : Cores.reservedFor(job.harness(), () -> rerun(job, base, end)));
        }
        return Cores.sideBySide(run.failures().stream().anyMatch(Job::deep) ? 1 : Cores.lanes(), tasks);
    }

    private Failure rerun(Job job, Base base, Deadline end) throws IOException, InterruptedException {
        progress.println("on the base: " + job.key() + " " + job.harness() + " "
                + job.names().get(0));
        Duration limit = end.atMost(job.deep() ? CheckRun.usualLimit(1, true) : LIMIT_FOR_A_RERUN);
        return Failure.of(
                job,
                new JobRunner(base.build, scratch).run(job, limit, result -> {}).results());
    }

    private void proveTheInvariantsOfTheBase() throws IOException, InterruptedException {
        for (ChangedFile file : change.under(LibraryCopy.MODELS)) {
            if (file.path().endsWith(LibraryCopy.PROTOCOL)) {
                new BaseInvariants(file)
                        .prove(new LibraryCopy(build, scratch), deadline.atMost(LIMIT_FOR_A_RERUN))
                        .ifPresent(warnings::add);
            }
        }
    }

    private void addGaps(List<ChangedFile> files, Coverage.Reach reach) throws IOException {
        for (ChangedFile file : files) {
            warnings.addAll(new Gaps(library, reach).in(file));
        }
    }

    /** With a budget they get half of what is left of it, and the benchmarks the other half. */
    private List<Trial> tryMutants(List<ChangedFile> files, Coverage.Reach reach)
            throws IOException, InterruptedException {
        if (files.isEmpty()) {
            return List.of();
        }
        Map<String, ChangedFile> byPath = files.stream().collect(Collectors.toMap(ChangedFile::path, file -> file));
        List<Mutant> mutants = Mutants.of(byPath.keySet(), build, library).stream()
                .filter(mutant -> mutant.lines().stream()
                        .anyMatch(Objects.requireNonNull(byPath.get(mutant.file()))
                                .added()
                                .keySet()::contains))
                .toList();
        Duration time = wishes.hasBudget()
                ? deadline.left().dividedBy(wishes.benchmarks() ? 2 : 1)
                : Collections.max(List.of(usualEnd.left(), wishes.strict() ? STRICT_FOR_MUTANTS : LEAST_FOR_MUTANTS));
        progress.println("Mutants of the changed lines: " + mutants.size());
        History none = new History(scratch.newFolder(), false);
        return new Trials(new LibraryCopy(build, scratch), Check.of(reach), none, new Deadline(time), progress)
                .run(mutants, false, deadline.left());
    }

    private void measure(Key key, Base base, Map<Key, BenchRunner.Outcome> into)
            throws IOException, InterruptedException {
        List<String> launcher =
                build.java("benchmarks", "io.latchwork.bench.BaseAgainstChange", false, Settings.DEFAULT_SEED);
        launcher.add(1, "-D" + Settings.BASE_CLASS_PATH + "=" + base.build.classPath("benchmarks"));
        BenchRunner.Outcome outcome =
                new BenchRunner(scratch, progress).run(launcher, key.toString(), deadline.atMost(LIMIT_FOR_BENCHMARKS));
        if (outcome.output().contains(Measurement.BASE_LACKS_CODE)) {
            notChecked.add("Speed of " + key + ": its benchmarks use code that the base does not have.");
        } else {
            into.put(key, outcome);
        }
    }

    private void warnOfUnchangedModels(List<Key> rewritten) {
        for (Key key : rewritten) {
            String model = LibraryCopy.MODELS + "/" + key + "/model.pml";
            if (Files.exists(build.checkout().resolve(model))
                    && change.files().stream().noneMatch(file -> file.path().equals(model))) {
                warnings.add(new Warning(
                        Kind.MODEL_NOT_CHANGED,
                        model,
                        "alters " + key + " but not its hand-written Promela, which nothing holds the code against"));
            }
        }
    }

    private void warnOfPatchesThatNoLongerApply() throws IOException, InterruptedException {
        for (Key key : impact.keys()) {
            for (KnownBug bug : KnownBug.of(key, build.checkout())) {
                try {
                    new Git(build.checkout(), scratch)
                            .run("apply", "--check", bug.patch().toString());
                } catch (Git.Refusal e) {
                    warnings.add(new Warning(
                            Kind.KNOWN_BUG_LOST,
                            build.checkout().relativize(bug.patch()).toString(),
                            "leaves the known bug " + bug.name() + " of " + key + " with a patch that does not apply"));
                }
            }
        }
    }
}
