package io.latchwork.cli.mutants;

import io.latchwork.cli.Harness;
import io.latchwork.cli.library.Classes;
import io.latchwork.cli.library.Coverage;
import io.latchwork.cli.library.LibraryCopy;
import io.latchwork.cli.run.Build;
import io.latchwork.cli.run.Cores;
import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.Job;
import io.latchwork.cli.run.JobRunner;
import io.latchwork.cli.run.Result;
import io.latchwork.kit.Answer;
import io.latchwork.kit.Answer.Outcome;
import io.latchwork.kit.Order;
import io.latchwork.kit.Verdict;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the checks of one job on the unchanged library, to see that they pass and which lines each of them reaches. */
final class Baseline {
    private static final double LONGEST_SLEEP_SECONDS = 60;
    private static final double LONGEST_WORK_SECONDS = 600;

    final List<Check> checks = new ArrayList<>();
    final List<Result> results = new ArrayList<>();

    private final Job job;
    private final LibraryCopy copies;
    private final Classes library;
    private final History history;
    private final Deadline deadline;
    private final PrintWriter progress;
    private @Nullable Worker worker;

    Baseline(Job job, LibraryCopy copies, Classes library, History history, Deadline deadline, PrintWriter progress) {
        this.job = job;
        this.copies = copies;
        this.library = library;
        this.history = history;
        this.deadline = deadline;
        this.progress = progress;
    }

    /** Returns a task that runs it and watches these source files. */
    Cores.Task<Baseline> watching(List<String> files) {
        return () -> {
            try {
                run(files);
            } finally {
                dismissWorker();
            }
            return this;
        };
    }

    private void run(List<String> files) throws IOException {
        Build build = copies.build();
        Coverage coverage = new Coverage(files, library, copies.scratch());
        Path recording = copies.scratch().newFolder();
        List<String> command = coverage.recordingIn(recording, build.warmHarness(job.harness()));
        String onLibrary = Fingerprints.of(files.stream()
                .flatMap(file -> library.compiledFrom(file).stream())
                .map(library::bytes)
                .toList());
        Fingerprints fingerprints = new Fingerprints(Stream.of(job.harness().module, "algorithms")
                .map(build::testClasses)
                .toList());

        Answer listing = ask(command, Order.LIST);
        if (listing.outcome() != Outcome.PASSED) {
            note(JobRunner.WHOLE_JOB, listing);
        }
        for (Map.Entry<String, String> listed : new TreeMap<>(listing.classes()).entrySet()) {
            String name = listed.getKey();
            String code = fingerprints.ofCheck(listed.getValue(), name.replaceFirst(".*\\.", ""));
            Optional<Check> earlier = history.passed(job.key() + " " + job.harness() + " " + name, code, onLibrary);
            if (earlier.isPresent()) {
                checks.add(earlier.get());
                continue;
            }
            Answer answer = ask(command, name);
            if (answer.outcome() != Outcome.SKIPPED) {
                note(name, answer);
            }
            if (answer.outcome() == Outcome.PASSED) {
                Map<String, Set<Integer>> lines = Coverage.executedLines(recording.resolve(name));
                Check check = new Check(job.key(), job.harness(), name, code, onLibrary, answer.seconds(), lines);
                checks.add(check);
                history.notePass(check);
            }
        }
    }

    private Answer ask(List<String> command, String name) throws IOException {
        if (deadline.hasPassed()) {
            return Answer.of(Outcome.INCOMPLETE, "the budget ran out before it started");
        }
        if (worker == null) {
            worker = new Worker(command, copies.scratch());
        }
        String unchanged = copies.build().library().toString();
        Answer answer = worker.ask(
                new Order(job.key(), name, unchanged, 0, LONGEST_SLEEP_SECONDS, LONGEST_WORK_SECONDS),
                deadline.atMost(WarmBench.LONGEST_ANSWER));
        if (worker.isSpent()) {
            dismissWorker();
        }
        return answer;
    }

    private void dismissWorker() throws IOException {
        if (worker != null) {
            worker.close();
            worker = null;
        }
    }

    private void note(String name, Answer answer) {
        Verdict verdict = switch (answer.outcome()) {
            case PASSED -> Verdict.SAMPLED;
            case FAILED -> Verdict.FAILED;
            default -> Verdict.INCOMPLETE;
        };
        Harness harness = job.harness();
        Result result = new Result(
                job.key(),
                harness.toString(),
                name,
                verdict,
                answer.text(),
                answer.seconds(),
                null,
                null,
                verdict.passed() ? null : job.commandToRepeat(name));
        results.add(result);
        progress.println(String.format(
                Locale.ROOT,
                "%-10s %5.1f s  %s",
                verdict.passed() ? "passed" : verdict,
                answer.seconds(),
                result.fullName() + (verdict.passed() ? "" : ": " + answer.text())));
    }
}
