package io.latchwork.cli.review;

import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.cli.bench.BenchRunner;
import io.latchwork.cli.bugs.KnownBug;
import io.latchwork.cli.check.CheckRun;
import io.latchwork.cli.check.SavedFailures;
import io.latchwork.cli.library.Classes;
import io.latchwork.cli.library.LibraryCopy;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.review.Warning.Kind;
import io.latchwork.cli.run.Build;
import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.Git;
import io.latchwork.cli.run.Job;
import io.latchwork.cli.run.JobRunner;
import io.latchwork.cli.run.Result;
import io.latchwork.cli.run.Scratch;
import io.latchwork.kit.Measurement;
import io.latchwork.kit.Settings;
import io.latchwork.kit.Verdict;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One review: the checks, the same failures on the base, the warnings and then the benchmarks. */
final class Review {
    private static final Duration LIMIT_FOR_A_RERUN = Duration.ofMinutes(3);
    private static final Duration LIMIT_FOR_BENCHMARKS = Duration.ofMinutes(10);

    /** The base's library, compiled. */
    private record Base(Build build, Classes classes) {}

    private final Build build;
    private final Scratch scratch;
    private final Change change;
    private final Deadline deadline;
    private final PrintWriter progress;
    private final Classes library;
    private final Impact impact;
    private final List<Warning> warnings = new ArrayList<>();
    private final List<String> notChecked = new ArrayList<>();

    Review(Build build, Scratch scratch, Change change, Deadline deadline, PrintWriter progress) throws IOException {
        this.build = build;
        this.scratch = scratch;
        this.change = change;
        this.deadline = deadline;
        this.progress = progress;
        library = new Classes(build.library());
        impact = new Impact(change.files().stream().map(ChangedFile::path).toList(), library);
    }

    Report run() throws IOException, InterruptedException {
        warnings.addAll(CheckWarnings.in(change));
        ReviewReport report = new ReviewReport(change, impact);
        if (impact.keys().isEmpty()) {
            return report.ofNoAlgorithm(warnings);
        }
        report.scope().forEach(progress::println);
        Base base = compileBase();
        List<ChangedFile> sources = change.under(LibraryCopy.ALGORITHMS);
        List<Key> rewritten = impact.changed.stream()
                .filter(key -> impact.sourcesOf(key).stream()
                        .anyMatch(source -> base == null || !library.sameCode(source, base.classes)))
                .toList();
        if (base != null) {
            sources.forEach(file -> warnings.addAll(new AccessWarnings(base.classes, library).in(file)));
        }
        warnOfUnchangedModels(rewritten);
        warnOfPatchesThatNoLongerApply();

        Coverage coverage = new Coverage(sources, library, scratch);
        CheckRun run = check(coverage.watching(build));
        List<Failure> failures = new ArrayList<>();
        for (Job job : run.failures()) {
            failures.add(base == null ? Failure.unknown(job, "the base does not compile") : rerun(job, base));
        }
        if (Result.having(Verdict.INCOMPLETE, run.results()).isEmpty()) {
            warnings.addAll(coverage.warnings());
        } else if (!sources.isEmpty()) {
            notChecked.add("Which changed lines were executed: some checks did not finish.");
        }

        Map<Key, BenchRunner.Outcome> benchmarks = new EnumMap<>(Key.class);
        if (!failures.isEmpty()) {
            notChecked.add("Speed: benchmarks are skipped once a check has failed.");
        } else if (rewritten.isEmpty()) {
            notChecked.add("Speed: the library compiles to the same code as the base.");
        } else if (base != null) {
            for (Key key : rewritten) {
                measure(key, base, benchmarks);
            }
        }
        return report.of(run, failures, warnings, benchmarks, notChecked);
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
    private CheckRun check(JobRunner.Launcher launcher) throws IOException, InterruptedException {
        SavedFailures saved = new SavedFailures(build.checkout());
        List<Job> first = saved.jobs().stream()
                .filter(job ->
                        impact.keys().stream().anyMatch(key -> key.toString().equals(job.key())))
                .toList();
        if (!first.isEmpty()) {
            progress.println("The checks that have a saved counter-example run first: " + first.size());
        }
        List<Job> jobs =
                Stream.concat(Job.merge(first).stream(), impact.jobs().stream()).toList();
        Duration limit =
                CheckRun.usualLimit(impact.keys().size(), first.stream().anyMatch(Job::deep));
        CheckRun run = new CheckRun(new JobRunner(launcher, scratch), new Deadline(deadline.atMost(limit)), progress);
        run.checkOnce(jobs);
        saved.update(jobs, run);
        return run;
    }

    private Failure rerun(Job job, Base base) throws IOException, InterruptedException {
        progress.println("on the base: " + job.key() + " " + job.harness() + " "
                + job.names().get(0));
        Duration limit = deadline.atMost(job.deep() ? CheckRun.usualLimit(1, true) : LIMIT_FOR_A_RERUN);
        return Failure.of(
                job,
                new JobRunner(base.build, scratch).run(job, limit, result -> {}).results());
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
            if (key.isCheckedBy(Harness.SPIN)
                    && change.files().stream().noneMatch(file -> file.path().equals(model))) {
                warnings.add(new Warning(
                        Kind.MODEL_NOT_CHANGED,
                        model,
                        "alters " + key
                                + " but not its Promela model, so Spin's verdict says nothing about the change"));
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
