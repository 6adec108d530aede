package io.latchwork.cli.bugs;

import io.latchwork.cli.library.Weakening;
import io.latchwork.cli.run.Result;
import io.latchwork.kit.Verdict;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds which weakenings make one key's scenarios fail.
 *
 * <p>A failure comes quickly and a pass takes every scenario. So each weakening first meets the quick scenarios alone,
 * and those that survive meet the rest together. Weakening only adds executions, so a group that passes speaks for each
 * of its members. One that does not is halved: a failure is only ever charged to a weakening that was alone.
 */
final class OrderingSearch {
    private static final double SECONDS_FOR_QUICK_SCENARIOS = 2;

    /** Runs the named checks in order, with these weakenings in. */
    interface Trial {
        /** Returns a check that failed, or else one that did not finish, or null if all passed. */
        @Nullable
        Result run(List<Weakening> weakenings, List<String> checks) throws IOException, InterruptedException;
    }

    private final Trial trial;
    private final BiConsumer<Weakening, @Nullable Result> settled;
    private final List<String> checks = new ArrayList<>();
    private final List<String> quick = new ArrayList<>();

    /** The baseline is the results of the key's checks with nothing weakened. */
    OrderingSearch(List<Result> baseline, Trial trial, BiConsumer<Weakening, @Nullable Result> settled) {
        this.trial = trial;
        this.settled = settled;
        double seconds = 0;
        for (Result result : baseline.stream()
                .sorted(Comparator.comparingDouble(Result::seconds))
                .toList()) {
            seconds += result.seconds();
            checks.add(result.name());
            if (quick.isEmpty() || seconds <= SECONDS_FOR_QUICK_SCENARIOS) {
                quick.add(result.name());
            }
        }
    }

    void settle(List<Weakening> weakenings) throws IOException, InterruptedException {
        List<Weakening> survivors = new ArrayList<>();
        for (Weakening weakening : weakenings) {
            Result result = run(List.of(weakening), quick);
            if (result == null) {
                survivors.add(weakening);
            } else {
                settled.accept(weakening, result);
            }
        }
        // An update has two weaker forms, which cannot be in one group.
        for (List<Weakening> group : survivors.stream()
                .collect(Collectors.groupingBy(each -> each.access().weaker().indexOf(each.to())))
                .values()) {
            settleTogether(group);
        }
    }

    private void settleTogether(List<Weakening> group) throws IOException, InterruptedException {
        Result result = run(group, checks);
        if (result == null || group.size() == 1) {
            group.forEach(weakening -> settled.accept(weakening, result));
        } else {
            settleTogether(group.subList(0, group.size() / 2));
            settleTogether(group.subList(group.size() / 2, group.size()));
        }
    }

    private @Nullable Result run(List<Weakening> weakenings, List<String> names)
            throws IOException, InterruptedException {
        Result result = trial.run(weakenings, List.copyOf(names));
        // What caught one weakening is likely to catch the next.
        if (result != null && result.verdict() == Verdict.FAILED && names.remove(result.name())) {
            names.add(0, result.name());
        }
        return result;
    }
}
