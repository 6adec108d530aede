package io.latchwork.cli.mutants;

import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.cli.check.CheckReport;
import io.latchwork.cli.library.Classes;
import io.latchwork.cli.library.LibraryCopy;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.Report.Case;
import io.latchwork.cli.report.Report.Notes;
import io.latchwork.cli.report.Tone;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One run of {@code bugs --mutants}: sees what each check reaches in the unchanged library, then tries the mutants. */
public final class MutationRun {
    /**
     * What the command line asks for.
     *
     * @param only the names or places of the mutants to try; none means all
     * @param slowest checks that take longer than this meet no mutant
     */
    public record Wishes(List<String> only, List<Harness> harnesses, boolean deep, boolean resume, Duration slowest) {}

    private final LibraryCopy copies;
    private final Classes library;
    private final List<Mutant> all;
    private final List<String> filesLeftOut;

    /** Lists the mutants of the keys' own classes, and with every key those of the shared classes too. */
    public MutationRun(LibraryCopy copies, List<Key> keys) throws IOException {
        this.copies = copies;
        library = new Classes(copies.build().library());
        List<String> files = library.sourceFiles().stream()
                .filter(file -> Classes.owner(file).map(keys::contains).orElse(keys.size() == Key.values().length))
                .toList();
        all = Mutants.of(files, copies.build(), library);
        filesLeftOut = library.sourceFiles().stream()
                .filter(file -> !files.contains(file))
                .toList();
    }

    /** Returns whether there is a mutant of this name, or at this place. */
    public boolean has(String nameOrPlace) {
        return all.stream().anyMatch(mutant -> mutant.answersTo(nameOrPlace));
    }

    public Report run(Wishes wishes, Deadline deadline, PrintWriter progress) throws IOException, InterruptedException {
        Map<String, String> equivalents = Equivalents.in(copies.build().checkout());
        History history = new History(copies.build().checkout().resolve(History.FOLDER), wishes.resume);
        List<Mutant> mutants = all.stream()
                .filter(mutant -> wishes.only.isEmpty() || wishes.only.stream().anyMatch(mutant::answersTo))
                .toList();
        progress.println(
                mutants.size() + " mutants. First the checks run without any, to see which lines each reaches.");
        List<Cores.Task<Baseline>> tasks = new ArrayList<>();
        for (Job job : jobsFor(mutants, wishes)) {
            tasks.add(new Baseline(job, copies, library, history, deadline, progress)
                    .watching(watchedBy(job.key(), wishes.deep)));
        }
        List<Baseline> baselines = Cores.sideBySide(Cores.lanes(), tasks);
        List<Check> checks =
                baselines.stream().flatMap(job -> job.checks.stream()).toList();
        List<Result> results =
                baselines.stream().flatMap(job -> job.results.stream()).toList();

        boolean broken = !Result.having(Verdict.FAILED, results).isEmpty();
        List<Trial> trials = broken
                ? List.of()
                : new Trials(copies, checks, history, deadline, progress).run(mutants, wishes.deep, wishes.slowest);
        boolean checksAreMissing = !Result.having(Verdict.INCOMPLETE, results).isEmpty();
        if (checksAreMissing) {
            trials = trials.stream().map(Trial::withoutSomeChecks).toList();
        }
        Report report = new Report("bugs --mutants", trials);
        report.put("baseline", results);
        results.stream()
                .filter(result -> !result.verdict().passed())
                .forEach(result -> CheckReport.add(report, result));
        new MutantsReport(trials).addTo(report, Tone.BAD);
        report.add(new Notes("Warnings", Tone.WARNING, wrongRecords(equivalents, trials)));
        if (trials.isEmpty()) {
            String why = "INCOMPLETE: no mutant was tried" + (broken ? ", since a check fails without any." : ".");
            report.add(new Case("mutants", JobRunner.WHOLE_JOB, Tone.UNFINISHED, why, "", 0));
            report.conclude(why);
        } else if (checksAreMissing) {
            report.conclude("Some checks did not finish without a mutant, and were left out.");
        }
        if (wishes.resume) {
            report.conclude("This includes what earlier runs found.");
        }
        return report;
    }

    private List<Job> jobsFor(List<Mutant> mutants, Wishes wishes) {
        List<String> files = mutants.stream().map(Mutant::file).distinct().toList();
        List<Job> jobs = new ArrayList<>();
        for (Harness harness : wishes.harnesses) {
            Stream.concat(
                            Stream.of(Key.values())
                                    .filter(key -> isNeeded(key, files, wishes.deep))
                                    .map(Key::toString),
                            harness == Harness.PROPERTIES ? Job.LIBRARY_WIDE_TESTS.stream() : Stream.empty())
                    .forEach(key -> jobs.add(new Job(harness, key, List.of(), false, Settings.DEFAULT_SEED)));
        }
        return jobs;
    }

    /** Does not depend on which mutants are tried, so that what a check reaches can be kept for another run. */
    private List<String> watchedBy(String key, boolean deep) {
        return library.sourceFiles().stream()
                .filter(file -> deep
                        || Job.LIBRARY_WIDE_TESTS.contains(key)
                        || Classes.owner(file).map(Key::toString).orElse(key).equals(key))
                .toList();
    }

    /** A key's checks meet its own mutants, the shared ones that it uses, and under {@code --deep} all that it uses. */
    private boolean isNeeded(Key key, List<String> files, boolean deep) {
        return library.usedBy(key).stream()
                .map(Classes::sourceOf)
                .filter(files::contains)
                .map(Classes::owner)
                .anyMatch(owner -> deep || owner.isEmpty() || owner.equals(Optional.of(key)));
    }

    private List<String> wrongRecords(Map<String, String> equivalents, List<Trial> trials) {
        List<String> warnings = new ArrayList<>();
        for (Trial trial : trials) {
            if (trial.status() == Trial.Status.CAUGHT && equivalents.containsKey(trial.name())) {
                warnings.add(trial.name() + " is recorded as equivalent, but " + trial.check() + " catches it");
            }
        }
        List<String> names = all.stream().map(Mutant::name).toList();
        for (String name : Equivalents.stale(equivalents.keySet(), names, filesLeftOut)) {
            warnings.add(Equivalents.FOLDER + " names " + name + ", which is no longer a mutant");
        }
        return warnings;
    }
}
