package io.latchwork.cli.check;

import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.Report.Case;
import io.latchwork.cli.report.Report.Cell;
import io.latchwork.cli.report.Report.Details;
import io.latchwork.cli.report.Report.Finding;
import io.latchwork.cli.report.Report.Matrix;
import io.latchwork.cli.report.Report.Notes;
import io.latchwork.cli.report.Tone;
import io.latchwork.cli.run.JobRunner;
import io.latchwork.cli.run.NotChecked;
import io.latchwork.cli.run.Result;
import io.latchwork.kit.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Reports a run of checks: the counter-examples, the table, and what was not checked. */
public record CheckReport(List<Key> keys, List<Harness> harnesses, List<Result> results, List<NotChecked> notChecked) {
    public void addResults(Report report) {
        results.forEach(result -> add(report, result));
        report.add(new Matrix(
                "The weakest verdict, and the number of checks",
                Stream.concat(Stream.of(""), harnesses.stream().map(Harness::toString))
                        .toList(),
                keys.stream().map(this::row).toList()));
        report.add(new Details(new Matrix(
                "Each check and its bounds",
                List.of("check", "verdict", "bounds"),
                results.stream()
                        .map(result -> List.of(
                                Cell.plain(result.fullName()),
                                new Cell(result.verdict().toString(), Tone.of(result.verdict())),
                                Cell.plain(result.bounds())))
                        .toList())));
        if (results.isEmpty()) {
            String why = "INCOMPLETE: nothing ran, since no check that was asked for applies here.";
            report.add(new Case("check", JobRunner.WHOLE_JOB, Tone.UNFINISHED, why, "", 0));
            report.conclude(why);
            return;
        }
        int failed = Result.having(Verdict.FAILED, results).size();
        int incomplete = Result.having(Verdict.INCOMPLETE, results).size();
        report.conclude((results.size() - failed - incomplete) + " passed, " + failed + " failed"
                + (incomplete > 0 ? ", " + incomplete + " incomplete." : "."));
    }

    /** Ends a report in which nothing but a check that did not pass could stand against the code. */
    public void vouchIfPassed(Report report) {
        if (Result.worst(results).passed()) {
            report.conclude("Checked within these bounds; --bounds lists them.");
        }
    }

    public static void add(Report report, Result result) {
        Tone tone = Tone.of(result.verdict());
        String detail = Objects.requireNonNullElse(result.detail(), "");
        report.add(new Case(
                result.key() + "." + result.harness(),
                result.name(),
                tone,
                result.verdict() + ": " + result.bounds(),
                detail + (result.repeat() == null ? "" : "\nTo repeat: " + result.repeat()),
                result.seconds()));
        if (tone != Tone.GOOD) {
            String title = result.verdict() + " " + result.fullName();
            report.add(new Finding(tone, title, result.bounds(), detail, result.trace(), result.repeat()));
        }
    }

    /** Lists what this hardware cannot run, and then the further limits given. */
    public void addNotChecked(Report report, List<String> limits) {
        List<String> lines = new ArrayList<>();
        for (NotChecked check : notChecked) {
            report.add(new Case(check.key() + "." + check.harness(), check.name(), Tone.PLAIN, check.reason(), "", 0));
            lines.add(check.key() + " " + check.harness() + " " + check.name() + ": " + check.reason());
        }
        lines.addAll(limits);
        report.add(new Notes("Not checked", Tone.PLAIN, lines));
        report.put("notChecked", notChecked);
    }

    private List<Cell> row(Key key) {
        return Stream.concat(
                        Stream.of(Cell.plain(key.toString())),
                        harnesses.stream().map(harness -> cell(key, harness)))
                .toList();
    }

    /** Returns the weakest verdict among the cell's checks, and how many there are. */
    private Cell cell(Key key, Harness harness) {
        List<Result> checks = results.stream()
                .filter(result ->
                        result.key().equals(key.toString()) && result.harness().equals(harness.toString()))
                .toList();
        if (checks.isEmpty()) {
            return Cell.plain(key.isCheckedBy(harness) ? "not run" : "by its parts");
        }
        Verdict verdict = Result.worst(checks);
        return new Cell(verdict + " " + checks.size(), Tone.of(verdict));
    }
}
