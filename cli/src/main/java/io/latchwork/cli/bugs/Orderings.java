package io.latchwork.cli.bugs;

import io.latchwork.checker.orderings.Access;
import io.latchwork.checker.orderings.WeakenedClasses;
import io.latchwork.checker.orderings.Weakening;
import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.cli.check.CheckRun;
import io.latchwork.cli.library.Classes;
import io.latchwork.cli.library.LibraryCopy;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.Job;
import io.latchwork.cli.run.JobRunner;
import io.latchwork.cli.run.Result;
import io.latchwork.kit.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One run of {@code bugs --orderings}. Shared code is tried under each chosen key that uses it, until one needs it. */
final class Orderings {
    private final LibraryCopy copies;
    private final Classes classes;
    private final Deadline deadline;
    private final PrintWriter progress;
    private final Map<Weakening, Site> sites = new HashMap<>();
    private final Set<Access> withNoWeakerForm = new LinkedHashSet<>();
    private final List<Result> baselines = new ArrayList<>();

    Orderings(LibraryCopy copies, Deadline deadline, PrintWriter progress) throws IOException {
        this.copies = copies;
        this.deadline = deadline;
        this.progress = progress;
        classes = new Classes(copies.build().library());
    }

    /** Tries the accesses at these places, each a file with or without a line; or all of them. */
    Report run(List<Key> keys, List<String> places, boolean deep) throws IOException, InterruptedException {
        for (Key key : keys) {
            List<Access> accesses = accesses(key).stream()
                    .filter(access -> places.isEmpty() || places.stream().anyMatch(access::isAt))
                    .toList();
            accesses.stream().filter(access -> access.weaker().isEmpty()).forEach(withNoWeakerForm::add);
            List<Weakening> open = accesses.stream()
                    .flatMap(access -> Weakening.of(access).stream())
                    .filter(each -> !sites.containsKey(each) || sites.get(each).status() != Site.Status.NEEDED)
                    .toList();
            if (!open.isEmpty()) {
                search(key, new Job(Harness.MODEL, key.toString(), List.of(), deep, Settings.DEFAULT_SEED), open);
            }
        }
        // The compiler copies a finally block, and one line of source need not be listed twice.
        Set<String> listed = new HashSet<>();
        List<Site> sorted = sites.values().stream()
                .filter(site -> listed.add(site.file() + site.name() + site.status()))
                .sorted(Comparator.comparing(Site::file)
                        .thenComparingInt(Site::line)
                        .thenComparing(Site::name))
                .toList();
        return OrderingsReport.of(sorted, baselines, List.copyOf(withNoWeakerForm));
    }

    List<Access> accesses(Key key) {
        return classes.usedBy(key).stream()
                .filter(name -> Classes.owner(name).orElse(key) == key)
                .flatMap(name -> Access.in(name, classes).stream())
                .toList();
    }

    private void search(Key key, Job job, List<Weakening> weakenings) throws IOException, InterruptedException {
        CheckRun unchanged = new CheckRun(
                new JobRunner(copies.build(), copies.scratch()),
                new Deadline(deadline.atMost(CheckRun.usualLimit(1, job.deep()))),
                progress);
        unchanged.checkOnce(List.of(job));
        List<Result> baseline = unchanged.results();
        baselines.addAll(baseline);
        if (!Result.worst(baseline).passed()) {
            return;
        }
        progress.println(key + ": " + weakenings.size() + " weakenings");
        new OrderingSearch(
                        baseline,
                        (group, checks, brief, limit) -> trial(group, job.only(checks), brief, limit),
                        (weakening, result) -> note(weakening, Site.of(key, weakening, result)))
                .settle(weakenings);
    }

    private List<Result> trial(List<Weakening> group, Job job, boolean brief, Duration limit)
            throws IOException, InterruptedException {
        JobRunner.Launcher usual = brief ? copies.build().briefly() : copies.build();
        String keys = String.join(",", group.stream().map(Weakening::key).toList());
        JobRunner runner = new JobRunner(
                each -> {
                    List<String> command = new ArrayList<>(usual.command(each));
                    command.add(1, "-D" + WeakenedClasses.PROPERTY + "=" + keys);
                    return command;
                },
                copies.scratch());
        return runner.runUntilFailure(job, deadline.atMost(limit), result -> {}).results();
    }

    private void note(Weakening weakening, Site site) {
        progress.println("  " + site.name() + ": " + OrderingsReport.words(site.status()));
        sites.merge(weakening, site, (old, later) -> later.status().compareTo(old.status()) > 0 ? later : old);
    }
}
