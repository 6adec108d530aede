package io.latchwork.cli.check;

import io.latchwork.cli.Harness;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.run.Cores;
import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.Job;
import io.latchwork.cli.run.JobRunner;
import io.latchwork.cli.run.NotChecked;
import io.latchwork.cli.run.Result;
import io.latchwork.kit.Request;
import io.latchwork.kit.Verdict;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One run of {@code check}: shares out the budget, and trusts a harness only after its canaries have failed. */
public final class CheckRun {
    /** A job may take this many times its even share of what is left, so that one hang does not starve the rest. */
    private static final int ALLOWANCE = 3;

    private static final int WEIGHT_OF_A_KEY = 3;
    private static final Duration GRACE = Duration.ofSeconds(60);

    private final JobRunner runner;
    private final PrintWriter progress;
    private final Deadline deadline;
    private final Map<Job, List<Result>> results = new LinkedHashMap<>();
    private final Map<Harness, List<Result>> mustFail = new ConcurrentSkipListMap<>();
    private final AtomicInteger weightLeft = new AtomicInteger();
    private final Set<Job> cutShort = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable Deadline> stop = new AtomicReference<>();
    private final Map<String, Job> failures = new LinkedHashMap<>();
    private final List<NotChecked> notChecked = new ArrayList<>();
    private @Nullable Duration graceAfterFailure;
    private TimeBox timeBox = new TimeBox(List.of(), Duration.ZERO);

    public CheckRun(JobRunner runner, Deadline deadline, PrintWriter progress) {
        this.runner = runner;
        this.progress = progress;
        this.deadline = deadline;
    }

    /** Returns how long a run on this many keys may take if it is given no budget. */
    public static Duration usualLimit(int keys, boolean deep) {
        return Duration.ofMinutes((deep ? 180L : 10L) * keys);
    }

    /** Ends the run this long after its first counter-example, which is printed as soon as it is found. */
    public void failFast(Duration afterFirstFailure) {
        graceAfterFailure = afterFirstFailure;
    }

    /**
     * Gives these jobs so much time in all, from when the first of them starts. Their checks that do not fit have no
     * result.
     */
    public void asTimeAllows(List<Job> jobs, Duration time) {
        timeBox = new TimeBox(jobs, time);
    }

    /**
     * Runs the jobs side by side, starting them in order, and then one by one those that must run alone. A harness's
     * canaries run when it first has a pass to vouch for.
     */
    public void checkOnce(List<Job> jobs) throws IOException, InterruptedException {
        long harnesses = jobs.stream().map(Job::harness).distinct().count();
        weightLeft.set(jobs.size() * WEIGHT_OF_A_KEY + (int) harnesses);
        Map<Job, JobRunner.Outcome> outcomes = new ConcurrentHashMap<>();
        for (boolean alone : List.of(false, true)) {
            int lanes = alone ? 1 : Cores.lanes();
            Cores.sideBySide(
                    lanes,
                    jobs.stream()
                            .filter(job -> runsAlone(job) == alone)
                            .<Cores.Task<Job>>map(job -> () -> {
                                outcomes.put(job, checkAndVouch(job, lanes));
                                return job;
                            })
                            .toList());
        }
        for (Job job : jobs) {
            JobRunner.Outcome outcome = Objects.requireNonNull(outcomes.get(job));
            noteFailures(job, outcome);
            notChecked.addAll(outcome.notChecked());
            List<Result> ofCanary = mustFail.getOrDefault(job.harness(), List.of());
            List<Result> trusted = new ArrayList<>(outcome.results());
            trusted.removeIf(result -> result.verdict().passed() && ofCanary.isEmpty());
            trusted.replaceAll(result -> trustOnlyIf(ofCanary, result));
            results.put(job, trusted);
        }
    }

    /** A deep search by Spin may take 12 GB of memory. */
    private static boolean runsAlone(Job job) {
        return Cores.mustRunAlone(job.harness()) || (job.deep() && job.harness() == Harness.SPIN);
    }

    private JobRunner.Outcome checkAndVouch(Job job, int lanes) throws IOException, InterruptedException {
        // A job that has only a part of the machine needs a larger share of the time.
        int weight = WEIGHT_OF_A_KEY * lanes;
        JobRunner.Outcome outcome = start(job, share(weight, weightLeft.addAndGet(-WEIGHT_OF_A_KEY)), lanes);
        if (outcome.results().stream().anyMatch(result -> result.verdict().passed())
                && mustFail.putIfAbsent(job.harness(), List.of()) == null) {
            Job canary = new Job(job.harness(), Request.CANARY, List.of(), false, job.seed());
            // Every pass of the harness depends on it, so it may take as long as a key.
            List<Result> ofCanary = start(canary, share(weight, weightLeft.decrementAndGet()), lanes)
                    .results();
            if (!cutShort.contains(canary)) {
                mustFail.put(job.harness(), ofCanary);
            }
        }
        return outcome;
    }

    /** Repeats the sampled checks with new seeds until the budget is spent or something does not pass. */
    void useRestOfBudget() throws IOException, InterruptedException {
        Map<Result, Integer> rounds = new HashMap<>();
        Map<Result, Double> seconds = new HashMap<>();
        boolean more = results().stream().anyMatch(result -> result.verdict() == Verdict.SAMPLED);
        for (int round = 1; more && Result.worst(results()).passed(); round++) {
            for (Map.Entry<Job, List<Result>> entry : results.entrySet()) {
                Job first = entry.getKey();
                List<Result> sampled = entry.getValue().stream()
                        .filter(result -> result.verdict() == Verdict.SAMPLED)
                        .toList();
                if (!more || sampled.isEmpty()) {
                    continue;
                }
                Duration tooLong = GRACE.plusSeconds((long) (ALLOWANCE
                        * sampled.stream().mapToDouble(Result::seconds).sum()));
                Duration left = deadline.left();
                boolean last = left.compareTo(tooLong) < 0;
                List<String> names = sampled.stream().map(Result::name).toList();
                Job later = new Job(first.harness(), first.key(), names, first.deep(), first.seed() + round);
                JobRunner.Outcome outcome = runner.run(later, last ? left : tooLong, result -> {});
                noteFailures(later, outcome);
                more = !(last && outcome.outOfTime());
                for (Result again : outcome.results()) {
                    Result original = sampled.stream()
                            .filter(result -> result.name().equals(again.name()))
                            .findFirst()
                            .orElse(again);
                    if (again.verdict().passed()) {
                        rounds.merge(original, 1, Integer::sum);
                        seconds.merge(original, again.seconds(), Double::sum);
                        show(again);
                    } else if (more || again.verdict() == Verdict.FAILED) {
                        // An extra round that the end of the budget cuts off adds nothing, and takes nothing away.
                        entry.getValue().remove(original);
                        entry.getValue().add(again);
                        show(again);
                    }
                }
            }
        }
        for (List<Result> ofJob : results.values()) {
            ofJob.replaceAll(result -> !rounds.containsKey(result)
                    ? result
                    : result.with(
                            result.verdict(),
                            result.bounds() + "; extra rounds with later seeds: " + rounds.get(result),
                            result.seconds() + seconds.getOrDefault(result, 0.0)));
        }
    }

    /** Returns, for each check that failed, the job that runs it alone as it ran then. */
    public List<Job> failures() {
        return List.copyOf(failures.values());
    }

    /** Returns a result for each check. Of one that two jobs ran, it is the failure, or else the later. */
    public List<Result> results() {
        Map<String, Result> byCheck = new LinkedHashMap<>();
        results.values().stream()
                .flatMap(List::stream)
                .forEach(result -> byCheck.merge(
                        result.fullName(), result, (old, later) -> old.verdict() == Verdict.FAILED ? old : later));
        return List.copyOf(byCheck.values());
    }

    List<Result> resultsOf(Job job) {
        return results.getOrDefault(job, List.of());
    }

    public List<Result> canaries() {
        return mustFail.values().stream().flatMap(List::stream).toList();
    }

    /** Returns the jobs that {@link #asTimeAllows} ended before their last check. */
    public List<Job> partlyRun() {
        return timeBox.cutShort();
    }

    /** Returns whether {@link #failFast} kept some check from running. */
    public boolean stoppedEarly() {
        return !cutShort.isEmpty();
    }

    public List<NotChecked> notChecked() {
        return notChecked;
    }

    private void noteFailures(Job job, JobRunner.Outcome outcome) {
        Result.having(Verdict.FAILED, outcome.results())
                .forEach(result -> failures.putIfAbsent(result.fullName(), job.only(List.of(result.name()))));
    }

    private static Result trustOnlyIf(List<Result> mustFail, Result result) {
        return mustFail.stream()
                .filter(canary -> result.verdict().passed() && canary.verdict() != Verdict.FAILED)
                .findFirst()
                .map(canary -> result.with(
                        Verdict.INCOMPLETE,
                        "the harness's canary " + canary.name() + " did not fail: " + canary.bounds(),
                        result.seconds()))
                .orElse(result);
    }

    private JobRunner.Outcome start(Job job, Duration limit, int lanes) throws IOException, InterruptedException {
        if (mustStop(job)) {
            return new JobRunner.Outcome(List.of(), List.of(), false);
        }
        BooleanSupplier isOutOfTime = timeBox.start(job, lanes);
        return runner.runUntil(soFar -> mustStop(job) || isOutOfTime.getAsBoolean(), job, limit, this::show);
    }

    private boolean mustStop(Job job) {
        Deadline end = stop.get();
        if (end == null || !end.hasPassed()) {
            return false;
        }
        cutShort.add(job);
        return true;
    }

    private void show(Result result) {
        boolean failed = result.verdict() == Verdict.FAILED;
        boolean caught = failed && result.key().equals(Request.CANARY);
        String line = String.format(
                Locale.ROOT,
                "%-10s %5.1f s  %s",
                caught ? "caught" : result.verdict(),
                result.seconds(),
                result.fullName());
        if (!caught && !result.verdict().passed()) {
            line += ": " + result.bounds();
        }
        if (failed
                && !caught
                && graceAfterFailure != null
                && stop.compareAndSet(null, new Deadline(graceAfterFailure))) {
            line += "\n" + Objects.requireNonNullElse(result.detail(), "").indent(2) + "To repeat: " + result.repeat();
        }
        progress.println(Report.printable(line));
        progress.flush();
    }

    private Duration share(int weight, int weightOfTheRest) {
        return deadline.left()
                .multipliedBy((long) ALLOWANCE * weight)
                .dividedBy((long) ALLOWANCE * weight + weightOfTheRest);
    }
}
