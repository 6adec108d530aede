package io.latchwork.cli.bench;

import static io.latchwork.cli.report.Figures.figure;
import static io.latchwork.cli.report.Figures.interval;

import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.Report.Bar;
import io.latchwork.cli.report.Report.Case;
import io.latchwork.cli.report.Report.Cell;
import io.latchwork.cli.report.Report.Chart;
import io.latchwork.cli.report.Report.Finding;
import io.latchwork.cli.report.Report.Matrix;
import io.latchwork.cli.report.Tone;
import io.latchwork.cli.run.JobRunner;
import io.latchwork.kit.Measurement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reports ratios against the peers. */
public final class BenchReport {
    private BenchReport() {}

    static Report of(Map<String, BenchRunner.Outcome> outcomes, boolean experiments) {
        List<Measurement> all = outcomes.values().stream()
                .flatMap(outcome -> outcome.measurements().stream())
                .toList();
        Report report = new Report("bench", all);
        report.add(new Matrix(
                "",
                List.of("key", "case", "against", "ratio", "95% interval", experiments ? "published" : "target"),
                all.stream().map(BenchReport::row).toList()));
        report.conclude("Above 1 is better. " + BenchRunner.machine() + ".");
        List<String> incomplete = new ArrayList<>();
        outcomes.forEach((key, outcome) -> {
            List<Bar> bars = new ArrayList<>();
            for (Measurement each : outcome.measurements()) {
                Cell standing = standing(each);
                String name = each.name() + ", against " + each.peer();
                String figures = figure(each.ratio()) + " (" + interval(each.low(), each.high()) + ") ";
                Tone tone = standing.tone() == Tone.PLAIN ? Tone.GOOD : standing.tone();
                report.add(new Case(key + ".bench", name, tone, (figures + standing.text()).strip(), "", 0));
                // Any other ratio would stretch the scale.
                if (each.comparesSpeeds()) {
                    bars.add(new Bar(name, each.ratio(), each.low(), each.high(), standing.tone(), each.published()));
                }
            }
            report.add(new Chart(experiments ? Experiments.title(key).orElseThrow() : key, bars));
            if (addProblem(report, key, outcome)) {
                incomplete.add(key);
            }
        });
        report.put("incomplete", incomplete);
        report.put("machine", BenchRunner.machine());
        return report;
    }

    /** Reports benchmarks that did not finish, and returns whether that is so. */
    public static boolean addProblem(Report report, String key, BenchRunner.Outcome outcome) {
        String problem = outcome.problem();
        if (problem != null) {
            String title = "INCOMPLETE " + key + " benchmarks";
            report.add(new Case(key + ".bench", JobRunner.WHOLE_JOB, Tone.UNFINISHED, problem, outcome.output(), 0));
            report.add(new Finding(Tone.UNFINISHED, title, problem, outcome.output(), null, null));
            report.conclude("The benchmarks of " + key + " did not finish.");
        }
        return problem != null;
    }

    private static List<Cell> row(Measurement measured) {
        return List.of(
                Cell.plain(measured.key()),
                Cell.plain(measured.name()),
                Cell.plain(measured.peer()),
                Cell.plain(figure(measured.ratio()) + (measured.detail() == null ? "" : "\n" + measured.detail())),
                Cell.plain(interval(measured.low(), measured.high())),
                standing(measured));
    }

    static Cell standing(Measurement measured) {
        Double target = measured.target();
        if (target == null) {
            return Cell.plain(measured.published() == null ? "" : figure(measured.published()));
        }
        return measured.low() >= target
                ? new Cell(figure(target) + " met", Tone.GOOD)
                : measured.high() < target
                        ? new Cell(figure(target) + " MISSED", Tone.WARNING)
                        : Cell.plain(figure(target) + " inconclusive");
    }
}
