package io.latchwork.cli.mutants;

import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.cli.check.CheckReport;
import io.latchwork.cli.check.CheckRun;
import io.latchwork.cli.library.Classes;
import io.latchwork.cli.library.Coverage;
import io.latchwork.cli.library.LibraryCopy;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.Report.Case;
import io.latchwork.cli.report.Report.Notes;
import io.latchwork.cli.report.Tone;
import io.latchwork.cli.run.Deadline;
import io.latchwork.cli.run.Job;
import io.latchwork.cli.run.JobRunner;
import io.latchwork.cli.run.Result;
import io.latchwork.kit.Settings;
import io.latchwork.kit.Verdict;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One run of {@code bugs --mutants}: sees what each check reaches in the unchanged library, then tries the mutants. */
public final class MutationRun {
    private final LibraryCopy copies;
    private final Classes library;
    private final List<Mutant> all;

    /** Lists the mutants of the keys' own classes, and with every key those of the shared classes too. */
    public MutationRun(LibraryCopy copies, List<Key> keys) throws IOException {
        this.copies = copies;
        library = new Classes(copies.build().library());
        List<String> files = library.sourceFiles().stream()
                .filter(file -> Classes.owner(file).map(keys::contains).orElse(keys.size() == Key.values().length))
                .toList();
        all = Mutants.of(files, copies.build(), library);
    }

    /** Returns whether there is a mutant of this name, or at this place. */
    public boolean has(String nameOrPlace) {
        return all.stream().anyMatch(mutant -> mutant.answersTo(nameOrPlace));
    }

    public Report run(List<String> only, List<Harness> harnesses, boolean deep, Deadline deadline, PrintWriter progress)
            throws IOException, InterruptedException {
        Map<String, String> equivalents = Equivalents.in(copies.build().checkout());
        List<Mutant> mutants = all.stream()
                .filter(mutant -> only.isEmpty() || only.stream().anyMatch(mutant::answersTo))
                .toList();
        List<String> files = mutants.stream().map(Mutant::file).distinct().toList();
        List<Job> jobs = new ArrayList<>();
        for (Key key : Stream.of(Key.values())
                .filter(key -> isNeeded(key, files, deep))
                .toList()) {
            harnesses.forEach(
                    harness -> jobs.add(new Job(harness, key.toString(), List.of(), false, Settings.DEFAULT_SEED)));
        }
        progress.println(
                mutants.size() + " mutants. First the checks run without any, to see which lines each reaches.");
        Coverage coverage = new Coverage(files, library, copies.scratch());
        CheckRun baseline =
                new CheckRun(new JobRunner(coverage.watching(copies.build()), copies.scratch()), deadline, progress);
        baseline.checkOnce(jobs);

        boolean broken = Result.worst(baseline.results()) == Verdict.FAILED;
        List<Trial> trials = broken
                ? List.of()
                : new Trials(copies, coverage.reachOf(baseline.results()), deadline, progress).run(mutants, deep);
        Report report = new Report("bugs --mutants", trials);
        report.put("baseline", baseline.results());
        baseline.results().stream()
                .filter(result -> !result.verdict().passed())
                .forEach(result -> CheckReport.add(report, result));
        new MutantsReport(trials).addTo(report, Tone.BAD);
        report.add(new Notes("Warnings", Tone.WARNING, wrongRecords(equivalents, trials)));
        if (trials.isEmpty()) {
            String why = "INCOMPLETE: no mutant was tried" + (broken ? ", since a check fails without any." : ".");
            report.add(new Case("mutants", JobRunner.WHOLE_JOB, Tone.UNFINISHED, why, "", 0));
            report.conclude(why);
        } else if (!Result.worst(baseline.results()).passed()) {
            report.conclude("Some checks did not finish without a mutant, and were left out.");
        }
        return report;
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
        for (String name : equivalents.keySet()) {
            String type = name.substring(0, name.indexOf('.') + 1);
            if (!has(name) && all.stream().anyMatch(mutant -> mutant.name().startsWith(type))) {
                warnings.add(Equivalents.FILE + " names " + name + ", which is no longer a mutant");
            }
        }
        return warnings;
    }
}
