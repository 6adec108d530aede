package io.latchwork.cli.explore;

import io.latchwork.checker.Result;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.Report.Case;
import io.latchwork.cli.report.Report.Cell;
import io.latchwork.cli.report.Report.Matrix;
import io.latchwork.cli.report.Tone;
import io.latchwork.kit.Verdict;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A result of {@code explore} or {@code replay}, as it appears in JSON.
 *
 * @param reason why it did not pass, in a line
 * @param detail the counter-example
 * @param replay the file in which that is saved
 */
record Explored(
        String name,
        Verdict verdict,
        String bounds,
        List<String> outcomes,
        long executions,
        double seconds,
        @Nullable String reason,
        @Nullable String detail,
        @Nullable String replay) {
    static Explored of(String name, Result result) {
        return new Explored(
                name,
                result.isSampled() && result.verdict().passed()
                        ? Verdict.SAMPLED
                        : Verdict.valueOf(result.verdict().name()),
                result.bounds(),
                List.copyOf(result.outcomes()),
                result.executions(),
                result.elapsed().toMillis() / 1000.0,
                result.reason().isEmpty() ? null : result.reason(),
                result.counterExample().map(Object::toString).orElse(null),
                result.replayFile().map(Path::toString).orElse(null));
    }

    /** The names are those that the user gave, one for each exploration. */
    static Report report(String command, List<String> names, List<Result> explorations) {
        List<Explored> results = IntStream.range(0, names.size())
                .mapToObj(i -> of(names.get(i), explorations.get(i)))
                .toList();
        Report report = new Report(command, results);
        for (int i = 0; i < results.size(); i++) {
            Explored result = results.get(i);
            Tone tone = Tone.of(result.verdict);
            String message = Objects.requireNonNullElse(result.reason, result.bounds);
            String detail = Objects.requireNonNullElse(result.detail, "");
            report.add(new Case(command, result.name, tone, result.verdict + ": " + message, detail, result.seconds));
            if (tone != Tone.GOOD) {
                report.add(Findings.of(tone, result.verdict + " " + result.name, explorations.get(i)));
            }
        }
        report.add(new Matrix(
                "",
                List.of("scenario", "verdict"),
                results.stream().map(Explored::row).toList()));
        long passed = results.stream().filter(result -> result.verdict.passed()).count();
        report.conclude(passed + " of " + results.size() + " passed.");
        return report;
    }

    private List<Cell> row() {
        return List.of(Cell.plain(name), new Cell(verdict + "\n" + bounds, Tone.of(verdict)));
    }
}
