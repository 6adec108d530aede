package io.latchwork.cli.report;

import static io.latchwork.cli.report.Markup.escape;
import static io.latchwork.cli.report.Markup.style;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.latchwork.cli.report.Report.Cell;
import io.latchwork.cli.report.Report.Chart;
import io.latchwork.cli.report.Report.Details;
import io.latchwork.cli.report.Report.Finding;
import io.latchwork.cli.report.Report.Matrix;
import io.latchwork.cli.report.Report.Notes;
import io.latchwork.cli.report.Report.Section;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;

/** A report as one page, which has no scripts and loads nothing. */
final class HtmlFormat {
    private final StringBuilder page = new StringBuilder();

    private HtmlFormat() {}

    static String write(Report report) throws IOException {
        HtmlFormat html = new HtmlFormat();
        html.element("h1", Tone.PLAIN, report.title);
        html.element("p", report.tone(), report.summary);
        report.sections.forEach(html::section);
        report.findings.forEach(html::finding);
        return """
                    <!DOCTYPE html>
                    <html lang="en">
                    <meta charset="utf-8">
                    <meta name="viewport" content="width=device-width, initial-scale=1">
                    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                    <title>%s</title>
                    <style>
                    %s</style>
                    %s</html>
                    """.formatted(escape(report.title), styles(), html.page);
    }

    static String styles() throws IOException {
        try (InputStream sheet = Objects.requireNonNull(HtmlFormat.class.getResourceAsStream("report.css"))) {
            return new String(sheet.readAllBytes(), UTF_8);
        }
    }

    private void section(Section section) {
        if (!section.title().isEmpty()) {
            element("h2", Tone.PLAIN, section.title());
        }
        if (section instanceof Matrix matrix) {
            matrix(matrix);
        } else if (section instanceof Details details) {
            matrix(details.matrix());
        } else if (section instanceof Chart chart) {
            wide(RatioChart.draw(chart.bars()));
        } else if (section instanceof Notes notes) {
            page.append("<ul class=\"" + style(notes.tone()) + "\">\n");
            notes.lines().forEach(line -> element("li", Tone.PLAIN, line));
            page.append("</ul>\n");
        }
    }

    private void matrix(Matrix matrix) {
        page.append("<div class=\"wide\"><table>\n<tr>");
        matrix.heading().forEach(name -> element("th", Tone.PLAIN, name));
        for (List<Cell> row : matrix.rows()) {
            page.append("<tr>");
            for (Cell cell : row) {
                String[] parts = escape(cell.text()).split("\n", 2);
                page.append("<td class=\"" + style(cell.tone()) + "\">" + parts[0]
                        + (parts.length > 1 ? "<small>" + parts[1] + "</small>" : "") + "</td>\n");
            }
        }
        page.append("</table></div>\n");
    }

    private void finding(Finding finding) {
        page.append(finding.tone() == Tone.GOOD ? "<details>" : "<details open>");
        element("summary", finding.tone(), finding.title());
        element("p", Tone.PLAIN, finding.message());
        if (finding.repeat() != null) {
            page.append("<p>To repeat: <code>" + escape(finding.repeat()) + "</code></p>\n");
        }
        if (finding.trace() != null) {
            wide(Lanes.draw(finding.trace()));
            page.append("<details><summary>As text</summary>");
            element("pre", Tone.PLAIN, finding.detail());
            page.append("</details>");
        } else if (!finding.detail().isEmpty()) {
            element("pre", Tone.PLAIN, finding.detail());
        }
        page.append("</details>\n");
    }

    private void wide(String drawing) {
        page.append("<div class=\"wide\">" + drawing + "</div>\n");
    }

    private void element(String tag, Tone tone, String text) {
        page.append("<" + tag + (tone == Tone.PLAIN ? "" : " class=\"" + style(tone) + "\"") + ">" + escape(text) + "</"
                + tag + ">\n");
    }
}
