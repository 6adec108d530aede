package io.latchwork.cli.report;

import static io.latchwork.cli.report.Markup.escape;

import io.latchwork.cli.report.Report.Case;
import java.util.Locale;

/** A report as JUnit's XML, for a CI server. What did not finish is an error, and what was not run is skipped. */
final class JUnitFormat {
    private JUnitFormat() {}

    static String write(Report report) {
        StringBuilder xml = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        xml.append(String.format(
                Locale.ROOT,
                "<testsuite name=\"%s\" tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\" time=\"%.1f\">\n",
                escape(report.title),
                report.cases.size(),
                count(report, Tone.BAD),
                count(report, Tone.UNFINISHED),
                count(report, Tone.PLAIN),
                report.cases.stream().mapToDouble(Case::seconds).sum()));
        for (Case tried : report.cases) {
            xml.append(String.format(
                    Locale.ROOT,
                    "  <testcase classname=\"%s\" name=\"%s\" time=\"%.1f\">%s</testcase>\n",
                    escape(tried.group()),
                    escape(tried.name()),
                    tried.seconds(),
                    outcome(tried)));
        }
        return xml + "</testsuite>\n";
    }

    private static String outcome(Case tried) {
        String message = escape(tried.message());
        return switch (tried.tone()) {
            case GOOD, WARNING -> "<system-out>" + message + "</system-out>";
            case PLAIN -> "<skipped message=\"" + message + "\"/>";
            case UNFINISHED -> "<error message=\"" + message + "\">" + escape(tried.detail()) + "</error>";
            case BAD -> "<failure message=\"" + message + "\">" + escape(tried.detail()) + "</failure>";
        };
    }

    private static long count(Report report, Tone tone) {
        return report.cases.stream().filter(tried -> tried.tone() == tone).count();
    }
}
