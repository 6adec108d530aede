package io.latchwork.cli.run;

import io.latchwork.kit.Event;
import io.latchwork.kit.JsonLines;
import io.latchwork.kit.Trace;
import io.latchwork.kit.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs a job in a process of its own, so that a hang or a crash costs only that job, and never passes for a result. */
public final class JobRunner {
    /** The name under which something is reported that concerns no one check. */
    public static final String WHOLE_JOB = "(all)";

    /** How the bounds of a check begin if its job ended before its turn. */
    public static final String NOT_STARTED = "did not start: ";

    /** Gives the command that starts a job's harness. */
    public interface Launcher {
        List<String> command(Job job) throws IOException;
    }

    /** What came of a job. Every check that it planned is in one of the lists. */
    public record Outcome(List<Result> results, List<NotChecked> notChecked, boolean outOfTime) {}

    /** No check of the usual size takes nearly so long. */
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(6);

    private final Launcher launcher;
    private final Scratch scratch;
    private final Duration longestSleep;
    private final Duration longestSilence;

    public JobRunner(Launcher launcher, Scratch scratch) {
        this(launcher, scratch, LONGEST_SILENCE);
    }

    /** Makes a runner that takes a check to hang once it has run for this long, unless the job is deep. */
    public JobRunner(Launcher launcher, Scratch scratch, Duration longestSilence) {
        this(launcher, scratch, HangWatch.ASLEEP, longestSilence);
    }

    JobRunner(Launcher launcher, Scratch scratch, Duration longestSleep, Duration longestSilence) {
        this.launcher = launcher;
        this.scratch = scratch;
        this.longestSleep = longestSleep;
        this.longestSilence = longestSilence;
    }

    /** Runs the job for at most this long, and hands over each result as it comes. */
    public Outcome run(Job job, Duration limit, Consumer<Result> progress) throws IOException, InterruptedException {
        return runUntil(results -> false, job, limit, progress);
    }

    /** Like {@link #run}, but the first failure ends the job, and the checks still to come have no result. */
    public Outcome runUntilFailure(Job job, Duration limit, Consumer<Result> progress)
            throws IOException, InterruptedException {
        return runUntil(results -> Result.worst(results) == Verdict.FAILED, job, limit, progress);
    }

    /** Like {@link #run}, but ends the job once its results so far are enough. The other checks have no result. */
    public Outcome runUntil(Predicate<List<Result>> enough, Job job, Duration limit, Consumer<Result> progress)
            throws IOException, InterruptedException {
        Tally tally = new Tally(job, progress);
        if (limit.isNegative() || limit.isZero()) {
            tally.add(WHOLE_JOB, Verdict.INCOMPLETE, "the budget ran out before it started", "");
            return tally.outcome(true);
        }
        Path folder = scratch.newFolder();
        Path eventFile = folder.resolve("events.jsonl");
        Path log = folder.resolve("output.log");
        List<String> command = new ArrayList<>(launcher.command(job));
        command.addAll(List.of(eventFile.toString(), job.key()));
        command.addAll(job.names());
        Process process = scratch.start(new ProcessBuilder(command).directory(folder.toFile()), log);
        JsonLines<Event> events = new JsonLines<>(eventFile, Event.class);
        HangWatch watch = new HangWatch(process, longestSleep, job.deep() ? limit : longestSilence);
        boolean ended = Scratch.watch(process, limit, () -> {
            for (Event event : events.readNew()) {
                tally.accept(event);
                watch.heard();
            }
            Optional<String> hang = watch.look(tally.isInACheck());
            if (hang.isPresent()) {
                tally.giveUp(hang.get(), watch.stacks(scratch));
                tally.over = true;
            } else if (process.isAlive() && enough.test(tally.results)) {
                tally.over = true;
            }
            if (tally.over) {
                Scratch.kill(process);
            }
        });
        if (tally.over) {
            return tally.outcome(false);
        }

        String why = !ended
                ? "its share of the budget, " + Math.round(limit.toMillis() / 100.0) / 10.0 + " s, ran out"
                : "the harness exited with status " + process.exitValue();
        boolean crashed = ended && process.exitValue() != 0;
        String output = ended ? Scratch.tail(log) : "";
        if (!tally.unfinished.isEmpty() || crashed || !ended) {
            tally.giveUp(why, output);
        } else if (tally.results.isEmpty() && job.names().isEmpty()) {
            tally.add(WHOLE_JOB, Verdict.INCOMPLETE, "no check ran", output);
        }
        return tally.outcome(!ended);
    }

    private static final class Tally {
        final Job job;
        final Consumer<Result> progress;
        final List<String> planned = new ArrayList<>();
        final Set<String> unfinished = new LinkedHashSet<>();
        final Map<String, Long> startedAt = new HashMap<>();
        final List<Result> results = new ArrayList<>();
        final List<NotChecked> notChecked = new ArrayList<>();

        /** Whether the runner has ended the job itself, after which its events no longer count. */
        boolean over;

        Tally(Job job, Consumer<Result> progress) {
            this.job = job;
            this.progress = progress;
        }

        void accept(Event event) {
            if (over) {
                return;
            }
            switch (event.kind()) {
                case PLANNED -> {
                    planned.add(event.name());
                    unfinished.add(event.name());
                }
                case STARTED -> startedAt.put(event.name(), System.nanoTime());
                case FINISHED ->
                    add(
                            event.name(),
                            Objects.requireNonNull(event.verdict()),
                            event.bounds(),
                            event.detail(),
                            event.trace());
                case NOT_CHECKED -> {
                    unfinished.remove(event.name());
                    notChecked.add(new NotChecked(job.key(), job.harness().toString(), event.name(), event.bounds()));
                }
            }
        }

        boolean isInACheck() {
            return unfinished.stream().anyMatch(startedAt::containsKey);
        }

        /** Charges what went wrong to the checks that have no verdict, or else to the job. */
        void giveUp(String why, String detail) {
            if (unfinished.isEmpty()) {
                add(WHOLE_JOB, Verdict.INCOMPLETE, why, detail);
            }
            boolean oneWasRunning = isInACheck();
            for (String name : List.copyOf(unfinished)) {
                if (startedAt.containsKey(name)) {
                    add(name, Verdict.INCOMPLETE, "did not finish: " + why, detail);
                } else if (oneWasRunning) {
                    add(name, Verdict.INCOMPLETE, NOT_STARTED + "a check before it did not finish", "");
                } else {
                    add(name, Verdict.INCOMPLETE, NOT_STARTED + why, detail);
                }
            }
        }

        void add(String name, Verdict verdict, String bounds, String detail) {
            add(name, verdict, bounds, detail, null);
        }

        void add(String name, Verdict verdict, String bounds, String detail, @Nullable Trace trace) {
            unfinished.remove(name);
            Result result = new Result(
                    job.key(),
                    job.harness().toString(),
                    name,
                    verdict,
                    bounds,
                    Deadline.secondsSince(startedAt.getOrDefault(name, System.nanoTime())),
                    detail.isBlank() ? null : detail,
                    trace,
                    verdict.passed() ? null : job.commandToRepeat(name));
            results.add(result);
            progress.accept(result);
        }

        Outcome outcome(boolean outOfTime) {
            results.sort(Comparator.comparingInt(result -> planned.indexOf(result.name())));
            return new Outcome(results, notChecked, outOfTime);
        }
    }
}
