package io.latchwork.cli.review;

import static io.latchwork.cli.report.Figures.figure;
import static io.latchwork.cli.report.Figures.interval;

import io.latchwork.cli.Harness;
import io.latchwork.cli.Key;
import io.latchwork.cli.bench.BenchReport;
import io.latchwork.cli.bench.BenchRunner;
import io.latchwork.cli.check.CheckReport;
import io.latchwork.cli.check.CheckRun;
import io.latchwork.cli.mutants.MutantsReport;
import io.latchwork.cli.mutants.Trial;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.Report.Bar;
import io.latchwork.cli.report.Report.Case;
import io.latchwork.cli.report.Report.Cell;
import io.latchwork.cli.report.Report.Chart;
import io.latchwork.cli.report.Report.Matrix;
import io.latchwork.cli.report.Report.Notes;
import io.latchwork.cli.report.Tone;
import io.latchwork.cli.run.Result;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Reports a review. */
record ReviewReport(Change change, Impact impact, boolean strict) {
    private static final int FILES_NAMED = 8;

    Report ofNoAlgorithm(List<Warning> warnings) {
        Report report = start(List.of());
        report.conclude("No algorithm has changed since " + change.shortBase() + ".");
        addWarnings(report, warnings);
        addGaps(report, warnings);
        return report;
    }

    Report of(
            CheckRun run,
            List<Failure> failures,
            List<Warning> warnings,
            List<Trial> mutants,
            Map<Key, BenchRunner.Outcome> benchmarks,
            List<String> notChecked) {
        Report report = start(run.results());
        report.add(new Notes("", Tone.PLAIN, scope()));
        CheckReport checks = new CheckReport(impact.keys(), List.of(Harness.values()), run.results(), run.notChecked());
        checks.addResults(report);
        report.put("canaries", run.canaries());
        addFailures(report, failures);
        addConformance(report, run.results());
        addWarnings(report, warnings);
        report.put("mutants", mutants);
        new MutantsReport(mutants).addTo(report, Tone.WARNING);
        addSpeed(report, benchmarks);
        List<String> limits = new ArrayList<>(notChecked);
        if (!run.partlyRun().isEmpty()) {
            limits.add("Some checks of keys that only use the change, for lack of time: "
                    + join(run.partlyRun().stream()
                            .map(job -> job.key() + " " + job.harness())
                            .toList()) + ".");
            report.conclude("Keys that use the change were checked in part; --strict checks them in full.");
        }
        limits.addAll(standingLimits());
        checks.addNotChecked(report, limits);
        report.put("limits", limits);
        if (!addGaps(report, warnings)) {
            checks.vouchIfPassed(report);
        }
        return report;
    }

    /** Says what is compared with what, and why each key is checked. */
    List<String> scope() {
        List<String> lines = new ArrayList<>(List.of("Base: " + change.shortBase()));
        List<Key> byHarness = impact.keys().stream()
                .filter(key ->
                        !impact.changed.contains(key) && !impact.dependents().contains(key))
                .toList();
        if (!impact.changed.isEmpty()) {
            lines.add("Changed: " + join(impact.changed));
        }
        if (!impact.dependents().isEmpty()) {
            lines.add("Depending on that: " + join(impact.dependents()));
        }
        if (!byHarness.isEmpty()) {
            lines.add("Checked by a harness that changed: " + join(byHarness));
        }
        return lines;
    }

    private Report start(List<Result> results) {
        Report report = new Report("review", results);
        report.put("base", change.base());
        report.put("changed", impact.changed.stream().map(Key::toString).toList());
        report.put("dependents", impact.dependents().stream().map(Key::toString).toList());
        for (String list : List.of("failures", "conformance", "speed", "notChecked", "limits", "canaries", "mutants")) {
            report.put(list, List.of());
        }
        return report;
    }

    private void addConformance(Report report, List<Result> results) {
        List<Conformance> verdicts = impact.changed.stream()
                .filter(key -> key.isCheckedBy(Harness.PROOF))
                .map(key -> Conformance.of(key.toString(), results))
                .toList();
        report.put("conformance", verdicts);
        report.add(new Notes(
                "The code against its protocol",
                Tone.PLAIN,
                verdicts.stream().map(Conformance::toString).toList()));
    }

    private static void addFailures(Report report, List<Failure> failures) {
        report.put("failures", failures);
        report.add(new Matrix(
                "The failures, run again on the base",
                List.of("check", "failure", "on the base"),
                failures.stream()
                        .map(failure -> List.of(
                                Cell.plain(failure.key() + " " + failure.harness() + " " + failure.name()),
                                switch (failure.origin()) {
                                    case NEW -> new Cell("NEW", Tone.BAD);
                                    case OLD -> new Cell("not new", Tone.WARNING);
                                    case UNKNOWN -> new Cell("unknown", Tone.UNFINISHED);
                                },
                                Cell.plain(failure.onBase())))
                        .toList()));
        if (!failures.isEmpty()) {
            report.conclude("Known to be new: "
                    + failures.stream()
                            .filter(failure -> failure.origin() == Failure.Origin.NEW)
                            .count()
                    + ".");
        }
    }

    /** Concludes with what no check looked at, and returns whether there is any such thing. */
    private boolean addGaps(Report report, List<Warning> warnings) {
        List<Warning> gaps = warnings.stream()
                .filter(warning -> Gaps.KINDS.contains(warning.kind()))
                .toList();
        report.put("gaps", gaps);
        if (!gaps.isEmpty()) {
            report.conclude("NOT FULLY CHECKED.");
        }
        for (Warning gap : gaps) {
            String line = "The change " + gap.message() + ".";
            report.add(new Case(
                    "gaps", gap.kind() + " " + gap.file(), strict ? Tone.UNFINISHED : Tone.WARNING, line, "", 0));
            report.conclude(line);
        }
        return !gaps.isEmpty();
    }

    private static void addWarnings(Report report, List<Warning> all) {
        report.put("warnings", all);
        List<Warning> warnings = all.stream()
                .filter(warning -> !Gaps.KINDS.contains(warning.kind()))
                .toList();
        List<String> lines = new ArrayList<>();
        for (Warning warning : warnings) {
            String line = "The change " + warning.message();
            lines.add(line);
            report.add(new Case("warnings", warning.kind() + " " + warning.file(), Tone.WARNING, line, "", 0));
        }
        report.add(new Notes("Warnings", Tone.WARNING, lines));
        if (!warnings.isEmpty()) {
            report.conclude(warnings.size() == 1 ? "1 warning." : warnings.size() + " warnings.");
        }
    }

    private static void addSpeed(Report report, Map<Key, BenchRunner.Outcome> benchmarks) {
        List<Speed> speeds = new ArrayList<>();
        benchmarks.forEach((key, outcome) -> {
            speeds.addAll(Speed.fromPairs(outcome.measurements()));
            BenchReport.addProblem(report, key.toString(), outcome);
        });
        List<List<Cell>> rows = new ArrayList<>();
        List<Bar> bars = new ArrayList<>();
        for (Speed speed : speeds) {
            String result = speed.result().name().toLowerCase(Locale.ROOT);
            Tone tone = switch (speed.result()) {
                case FASTER -> Tone.GOOD;
                case SLOWER -> Tone.WARNING;
                case INCONCLUSIVE -> Tone.PLAIN;
            };
            String ratio = figure(speed.ratio()) + " (" + interval(speed.low(), speed.high()) + ")";
            String control = figure(speed.control()) + " (" + interval(speed.controlLow(), speed.controlHigh()) + ")";
            rows.add(List.of(
                    Cell.plain(speed.key()),
                    Cell.plain(speed.name()),
                    Cell.plain(ratio),
                    Cell.plain(control),
                    new Cell(result, tone)));
            bars.add(new Bar(speed.name(), speed.ratio(), speed.low(), speed.high(), tone));
            bars.add(new Bar("  control", speed.control(), speed.controlLow(), speed.controlHigh(), Tone.PLAIN));
            Tone ran = tone == Tone.PLAIN ? Tone.GOOD : tone;
            report.add(new Case(speed.key() + ".speed", speed.name(), ran, result + ": " + ratio, "", 0));
        }
        report.put("speed", speeds);
        report.add(new Matrix(
                "Speed, with 95% intervals; above 1 is faster",
                List.of("key", "case", "change over base", "base over base", "result"), rows));
        report.add(new Chart("", bars));
        if (!speeds.isEmpty()) {
            report.conclude("Speed: " + count(speeds, Speed.Result.FASTER) + " faster, "
                    + count(speeds, Speed.Result.SLOWER) + " slower, " + count(speeds, Speed.Result.INCONCLUSIVE)
                    + " inconclusive.");
        }
    }

    private List<String> standingLimits() {
        List<String> limits = new ArrayList<>(
                List.of(
                        "More threads or operations than each check's bounds state; check --deep goes further.",
                        "Load buffering, which ARM allows for opaque accesses and the model checker's RC11 does not.",
                        "Other hardware and other JVMs. This was " + BenchRunner.machine() + ".",
                        "The linters and the tests outside the library, which mvn verify runs, and whether the known bugs are still caught."));
        List<String> files = impact.unreviewed;
        if (!files.isEmpty()) {
            limits.add("Changed files that no harness reads: "
                    + join(files.subList(0, Math.min(FILES_NAMED, files.size())))
                    + (files.size() > FILES_NAMED ? " and " + (files.size() - FILES_NAMED) + " more." : "."));
        }
        return limits;
    }

    private static long count(List<Speed> speeds, Speed.Result result) {
        return speeds.stream().filter(speed -> speed.result() == result).count();
    }

    private static String join(Collection<?> items) {
        return items.stream().map(Object::toString).collect(Collectors.joining(", "));
    }
}
