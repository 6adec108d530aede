package io.latchwork.cli.bugs;

import io.latchwork.checker.orderings.Weakening;
import io.latchwork.cli.run.Result;
import io.latchwork.kit.Verdict;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds which weakenings make one key's scenarios fail.
 *
 * <p>A failure comes quickly and a pass takes every scenario. So each weakening first meets the quick scenarios alone,
 * and those that survive meet the rest together. Weakening only adds executions, so a scenario that a group passes is
 * passed by each of its members. For the other scenarios the group is halved: a failure is only ever charged to a
 * weakening that was alone.
 */
final class OrderingSearch {
    private static final double SECONDS_FOR_QUICK_SCENARIOS = 2;

    /** Runs the named checks in order, with these weakenings in, until one fails or the time is up. */
    interface Trial {
        List<Result> run(List<Weakening> weakenings, List<String> checks, boolean brief, Duration limit)
                throws IOException, InterruptedException;
    }

    private final Trial trial;
    private final BiConsumer<Weakening, @Nullable Result> settled;
    private final Map<String, Double> usualSeconds = new HashMap<>();
    private final List<String> quick = new ArrayList<>();
    private final List<String> slow = new ArrayList<>();

    /** Weakenings multiply each other's executions, so once a group has run out of time, later ones are half as large. */
    private int largestGroup = Integer.MAX_VALUE;

    /**
     * The baseline is the results of the key's checks with nothing weakened. Each weakening is settled with a check that
     * failed, or else one that did not finish, or null if all passed.
     */
    OrderingSearch(List<Result> baseline, Trial trial, BiConsumer<Weakening, @Nullable Result> settled) {
        this.trial = trial;
        this.settled = settled;
        double seconds = 0;
        for (Result result : baseline.stream()
                .sorted(Comparator.comparingDouble(Result::seconds))
                .toList()) {
            seconds += result.seconds();
            usualSeconds.put(result.name(), result.seconds());
            (quick.isEmpty() || seconds <= SECONDS_FOR_QUICK_SCENARIOS ? quick : slow).add(result.name());
        }
    }

    void settle(List<Weakening> weakenings) throws IOException, InterruptedException {
        List<Weakening> survivors = new ArrayList<>();
        for (Weakening weakening : weakenings) {
            Result worst = notPassed(trial.run(List.of(weakening), List.copyOf(quick), true, limit(1, quick)));
            if (worst == null && !slow.isEmpty()) {
                survivors.add(weakening);
                continue;
            }
            settled.accept(weakening, worst);
            // What caught one weakening is likely to catch the next.
            if (worst != null && worst.verdict() == Verdict.FAILED && quick.remove(worst.name())) {
                quick.add(0, worst.name());
            }
        }
        for (List<Weakening> group : survivors.stream()
                .collect(Collectors.groupingBy(Weakening::rank))
                .values()) {
            settleTogether(group, slow);
        }
    }

    private void settleTogether(List<Weakening> group, List<String> checks) throws IOException, InterruptedException {
        List<String> open = new ArrayList<>(checks);
        if (group.size() <= largestGroup) {
            List<Result> results = trial.run(group, List.copyOf(checks), false, limit(group.size(), checks));
            Result worst = notPassed(results);
            results.stream().filter(result -> result.verdict().passed()).forEach(result -> open.remove(result.name()));
            if (worst == null || group.size() == 1 || open.isEmpty()) {
                group.forEach(weakening -> settled.accept(weakening, worst));
                return;
            }
            if (worst.verdict() == Verdict.INCOMPLETE) {
                largestGroup = (group.size() + 1) / 2;
            }
        }
        settleTogether(group.subList(0, group.size() / 2), open);
        settleTogether(group.subList(group.size() / 2, group.size()), open);
    }

    /** A weaker access has more writes to read from, so its search is longer. A slow group is better halved. */
    private Duration limit(int weakenings, List<String> checks) {
        double usual = checks.stream()
                .mapToDouble(name -> usualSeconds.getOrDefault(name, 0.0))
                .sum();
        return Duration.ofSeconds((long) (weakenings == 1 ? 120 + 20 * usual : 15 + 3 * usual));
    }

    private static @Nullable Result notPassed(List<Result> results) {
        Verdict worst = Result.worst(results);
        return worst.passed() ? null : Result.having(worst, results).get(0);
    }
}
