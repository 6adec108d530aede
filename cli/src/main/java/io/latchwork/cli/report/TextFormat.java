package io.latchwork.cli.report;

import io.latchwork.cli.report.Report.Details;
import io.latchwork.cli.report.Report.Finding;
import io.latchwork.cli.report.Report.Matrix;
import io.latchwork.cli.report.Report.Notes;
import io.latchwork.cli.report.Report.Section;

/** A report for a terminal. The long parts come first, so that the conclusion stays on the screen. */
public record TextFormat(boolean colour) {
    public String write(Report report) {
        StringBuilder text = new StringBuilder();
        for (Finding finding : report.findings) {
            text.append('\n').append(paint(finding.tone(), finding.title()));
            text.append(Report.printable(": " + finding.message() + "\n"));
            text.append(Report.printable(finding.detail()).indent(2));
            if (finding.repeat() != null) {
                text.append(Report.printable("To repeat: " + finding.repeat() + "\n"));
            }
        }
        for (Section section : report.sections) {
            if (section instanceof Details details && report.detailsInText) {
                text.append(title(section, Tone.PLAIN)).append(new Table(details.matrix()).text(this::paint));
            }
        }
        for (Section section : report.sections) {
            if (section instanceof Matrix matrix) {
                text.append(title(section, Tone.PLAIN)).append(new Table(matrix).text(this::paint));
            } else if (section instanceof Notes notes) {
                text.append(title(section, notes.tone()));
                notes.lines().forEach(line -> text.append(Report.printable("- " + line + "\n")));
            }
        }
        return text + (text.isEmpty() ? "" : "\n") + paint(report.tone(), report.summary) + "\n";
    }

    private String title(Section section, Tone tone) {
        return section.title().isEmpty() ? "\n" : "\n" + paint(tone, section.title()) + "\n";
    }

    private String paint(Tone tone, String words) {
        String text = Report.printable(words);
        if (!colour || tone == Tone.PLAIN || text.isEmpty()) {
            return text;
        }
        return "\033[" + (tone == Tone.GOOD ? "32" : tone == Tone.BAD ? "1;31" : "33") + "m" + text + "\033[0m";
    }
}
