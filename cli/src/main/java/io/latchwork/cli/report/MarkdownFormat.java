package io.latchwork.cli.report;

import io.latchwork.cli.report.Report.Cell;
import io.latchwork.cli.report.Report.Details;
import io.latchwork.cli.report.Report.Finding;
import io.latchwork.cli.report.Report.Matrix;
import io.latchwork.cli.report.Report.Notes;
import io.latchwork.cli.report.Report.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A report for a pull request, in GitHub's Markdown. */
final class MarkdownFormat {
    /** GitHub refuses a comment of more than 65,536 characters. */
    private static final int ROOM = 60_000;

    private MarkdownFormat() {}

    static String write(Report report) {
        StringBuilder page = new StringBuilder("## " + escape(report.title) + "\n\n" + escape(report.summary) + "\n");
        for (Section section : report.sections) {
            if (section instanceof Matrix matrix) {
                page.append(table(matrix));
            } else if (section instanceof Notes notes) {
                page.append(title(section));
                notes.lines().forEach(line -> page.append("- " + escape(line) + "\n"));
            }
        }
        List<String> longParts = new ArrayList<>();
        report.findings.forEach(finding -> longParts.add(finding(finding)));
        for (Section section : report.sections) {
            if (section instanceof Details details) {
                longParts.add(table(details.matrix()));
            }
        }
        int leftOut = 0;
        for (String text : longParts) {
            if (page.length() + text.length() > ROOM) {
                leftOut++;
            } else {
                page.append(text);
            }
        }
        return page + (leftOut == 0 ? "" : "\nNo room for " + leftOut + " more; the other formats have them all.\n");
    }

    private static String table(Matrix matrix) {
        StringBuilder table = new StringBuilder(title(matrix));
        table.append(row(matrix.heading().stream().map(MarkdownFormat::escape)));
        table.append("|---".repeat(matrix.heading().size())).append("|\n");
        matrix.rows().forEach(cells -> table.append(row(cells.stream().map(MarkdownFormat::cell))));
        return table.toString();
    }

    private static String finding(Finding finding) {
        return "\n### " + escape(finding.title()) + "\n\n" + escape(finding.message()) + "\n"
                + (finding.detail().isEmpty()
                        ? ""
                        : "\n<details><summary>Details</summary>\n" + fenced(finding.detail()) + "\n</details>\n")
                + (finding.repeat() == null ? "" : fenced(finding.repeat()));
    }

    private static String title(Section section) {
        return section.title().isEmpty() ? "\n" : "\n### " + escape(section.title()) + "\n\n";
    }

    private static String row(Stream<String> cells) {
        return cells.collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static String cell(Cell cell) {
        String text = escape(cell.text());
        return cell.tone().compareTo(Tone.WARNING) >= 0 ? text.replaceFirst("^(.+?)(<br>|$)", "**$1**$2") : text;
    }

    private static String fenced(String text) {
        String fence = "```";
        while (text.contains(fence)) {
            fence += "`";
        }
        return "\n" + fence + "text\n" + Report.printable(text).stripTrailing() + "\n" + fence + "\n";
    }

    private static String escape(String text) {
        return Report.printable(text)
                .strip()
                .replaceAll("[\\\\`*_\\[\\]<>|~&#$@]|^[-+=](?=.)", "\\\\$0")
                .replace("\n", "<br>");
    }
}
