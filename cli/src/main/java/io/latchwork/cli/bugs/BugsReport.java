package io.latchwork.cli.bugs;

import io.latchwork.cli.Harness;
import io.latchwork.cli.report.Report;
import io.latchwork.cli.report.Report.Case;
import io.latchwork.cli.report.Report.Cell;
import io.latchwork.cli.report.Report.Finding;
import io.latchwork.cli.report.Report.Matrix;
import io.latchwork.cli.report.Report.Notes;
import io.latchwork.cli.report.Tone;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reports the table of bugs against harnesses. */
final class BugsReport {
    private BugsReport() {}

    static Report of(List<Hunt> hunts, List<Harness> harnesses) {
        Report report = new Report("bugs", hunts);
        List<List<Cell>> rows = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        for (Hunt hunt : hunts) {
            String name = hunt.key() + " " + hunt.name();
            String[] news = (news(hunt) + "\n").split("\n", 2);
            report.add(new Case(hunt.key() + ".bugs", hunt.name(), hunt.tone(), news[0], news[1], hunt.seconds()));
            if (hunt.tone() != Tone.GOOD) {
                String title = (hunt.error() != null ? "ERROR " : "NOT CAUGHT ") + name;
                report.add(new Finding(hunt.tone(), title, news[0], news[1].strip(), null, repeat(hunt)));
            }
            hunt.wronglyNamed().forEach(check -> warnings.add(name + " names " + check + ", which did not catch it"));
            Cell bug = new Cell(hunt.name(), hunt.tone() == Tone.GOOD ? Tone.PLAIN : hunt.tone());
            rows.add(Stream.concat(
                            Stream.of(Cell.plain(hunt.key()), bug),
                            harnesses.stream().map(harness -> cell(hunt, harness.toString())))
                    .toList());
        }
        report.add(new Matrix(
                "Time to catch each bug; - is not run",
                Stream.concat(Stream.of("key", "bug"), harnesses.stream().map(Harness::toString))
                        .toList(),
                rows));
        report.add(new Notes("Warnings", Tone.WARNING, warnings));
        long caught = hunts.stream().filter(hunt -> hunt.tone() == Tone.GOOD).count();
        report.conclude(caught + " of " + hunts.size() + " known bugs caught.");
        return report;
    }

    private static String repeat(Hunt hunt) {
        return "./latchwork bugs " + hunt.key() + (hunt.name().startsWith("(") ? "" : " --only " + hunt.name());
    }

    private static String news(Hunt hunt) {
        if (hunt.error() != null) {
            return hunt.error();
        }
        return hunt.checks().isEmpty()
                ? "every check passed with it in"
                : hunt.checks().stream()
                        .map(check -> check.harness() + "/" + check.name())
                        .collect(Collectors.joining(", ", "caught by ", ""));
    }

    private static Cell cell(Hunt hunt, String harness) {
        if (hunt.unfinished().contains(harness)) {
            return new Cell("unfinished", Tone.UNFINISHED);
        }
        return hunt.checks().stream()
                .filter(check -> check.harness().equals(harness))
                .map(Hunt.Catch::seconds)
                .min(Double::compare)
                .map(seconds -> new Cell(seconds + " s", Tone.GOOD))
                .orElse(Cell.plain(hunt.missedBy().contains(harness) ? "missed" : "-"));
    }
}
