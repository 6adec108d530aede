package io.latchwork.cli;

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

/** One run of {@code check}: shares out the budget, and trusts a harness only after its canaries have failed. */
final class CheckRun {
    /** A job may take this many times its even share of what is left, so that one hang does not starve the rest. */
    private static final int ALLOWANCE = 3;

    private static final int WEIGHT_OF_A_KEY = 3;
    private static final Duration GRACE = Duration.ofSeconds(60);

    private final JobRunner runner;
    private final PrintWriter progress;
    private final long deadline;
    private final Map<Job, List<Result>> results = new LinkedHashMap<>();
    private final List<Result> canaries = new ArrayList<>();
    private final List<NotChecked> notChecked = new ArrayList<>();

    CheckRun(JobRunner runner, Duration budget, PrintWriter progress) {
        this.runner = runner;
        this.progress = progress;
        deadline = System.nanoTime() + budget.toNanos();
    }

    /** Runs each harness's canaries, and then its checks of each key. */
    void checkOnce(List<Key> keys, List<Harness> harnesses, List<String> names, boolean deep, long seed)
            throws IOException, InterruptedException {
        int weightLeft = harnesses.size() * (1 + keys.size() * WEIGHT_OF_A_KEY);
        for (Harness harness : harnesses) {
            Job canary = new Job(harness, Request.CANARY, List.of(), false, seed);
            weightLeft--;
            List<Result> mustFail = start(canary, share(1, weightLeft)).results();
            canaries.addAll(mustFail);
            for (Key key : keys) {
                Job job = new Job(harness, key.toString(), names, deep, seed);
                weightLeft -= WEIGHT_OF_A_KEY;
                JobRunner.Outcome outcome = start(job, share(WEIGHT_OF_A_KEY, weightLeft));
                notChecked.addAll(outcome.notChecked());
                results.put(
                        job,
                        new ArrayList<>(outcome.results().stream()
                                .map(result -> trustOnlyIf(mustFail, result))
                                .toList()));
            }
        }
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
                Duration left = left();
                boolean last = left.compareTo(tooLong) < 0;
                List<String> names = sampled.stream().map(Result::name).toList();
                JobRunner.Outcome outcome = runner.run(
                        new Job(first.harness(), first.key(), names, first.deep(), first.seed() + round),
                        last ? left : tooLong,
                        result -> {});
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

    List<Result> results() {
        return results.values().stream().flatMap(List::stream).toList();
    }

    List<Result> canaries() {
        return canaries;
    }

    List<NotChecked> notChecked() {
        return notChecked;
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

    private JobRunner.Outcome start(Job job, Duration limit) throws IOException, InterruptedException {
        progress.println(job.harness() + ": " + (job.isCanary() ? "canaries, which must fail" : job.key()));
        progress.flush();
        return runner.run(job, limit, this::show);
    }

    private void show(Result result) {
        boolean caught = result.key().equals(Request.CANARY) && result.verdict() == Verdict.FAILED;
        progress.println(String.format(
                Locale.ROOT,
                "  %-10s %5.1f s  %s: %s",
                caught ? "caught" : result.verdict(),
                result.seconds(),
                result.name(),
                result.bounds()));
        progress.flush();
    }

    private Duration share(int weight, int weightOfTheRest) {
        return left().multipliedBy((long) ALLOWANCE * weight).dividedBy((long) ALLOWANCE * weight + weightOfTheRest);
    }

    private Duration left() {
        return Duration.ofNanos(deadline - System.nanoTime());
    }
}
