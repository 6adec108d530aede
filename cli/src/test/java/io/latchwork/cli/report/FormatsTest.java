package io.latchwork.cli.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.latchwork.cli.report.Report.Bar;
import io.latchwork.cli.report.Report.Case;
import io.latchwork.cli.report.Report.Cell;
import io.latchwork.cli.report.Report.Chart;
import io.latchwork.cli.report.Report.Finding;
import io.latchwork.cli.report.Report.Matrix;
import io.latchwork.cli.report.Report.Notes;
import io.latchwork.kit.Trace;
import io.latchwork.kit.Trace.Step;
import java.io.StringReader;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;

class FormatsTest {
    private static final String AWKWARD = "<b>List<T> & \"a\" | *b* ``` [c](d)\033[2J\0";
    private static final String PRINTED = AWKWARD.replace('\033', '?').replace('\0', '?');

    /** Has the awkward text in every place that takes text. */
    private static Report awkward() {
        Report report = new Report(AWKWARD, List.of(AWKWARD));
        for (Tone tone : Tone.values()) {
            report.add(new Case(AWKWARD, AWKWARD, tone, AWKWARD, AWKWARD, 1));
        }
        Trace trace = new Trace(List.of(AWKWARD), List.of(new Step(0, AWKWARD, AWKWARD, AWKWARD, null, false)));
        report.add(new Finding(Tone.BAD, AWKWARD, AWKWARD, AWKWARD, trace, AWKWARD));
        report.add(
                new Matrix(AWKWARD, List.of(AWKWARD), List.of(List.of(new Cell(AWKWARD + "\n" + AWKWARD, Tone.BAD)))));
        report.add(new Notes(AWKWARD, Tone.WARNING, List.of(AWKWARD)));
        report.add(new Chart(AWKWARD, List.of(new Bar(AWKWARD, 2, 1, 3, Tone.GOOD))));
        report.conclude(AWKWARD);
        return report;
    }

    private static Element parse(String xml) throws Exception {
        return DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(xml)))
                .getDocumentElement();
    }

    @Test
    void textHasNoEscapesButItsOwnColours() {
        String plain = new TextFormat(false).write(awkward());
        assertTrue(plain.contains(PRINTED));
        assertFalse(plain.contains("\033"));
        String coloured = new TextFormat(true).write(awkward());
        assertTrue(coloured.contains("\033[1;31m"));
        assertEquals(plain.replaceAll(" +\n", "\n"), coloured.replaceAll("\033\\[[\\d;]+m", ""));
    }

    @Test
    void jsonKeepsTextAndHasAVersion() {
        JsonObject json = JsonParser.parseString(ReportOptions.json(awkward())).getAsJsonObject();
        assertEquals(AWKWARD, json.getAsJsonArray("results").get(0).getAsString());
        assertEquals(1, json.get("version").getAsInt());
    }

    @Test
    void junitParsesAndTellsAFailureFromWhatDidNotRun() throws Exception {
        Element suite = parse(JUnitFormat.write(awkward()));
        assertEquals("5", suite.getAttribute("tests"));
        for (String tag : List.of("failure", "error", "skipped")) {
            assertEquals(1, suite.getElementsByTagName(tag).getLength());
            assertEquals(PRINTED, ((Element) suite.getElementsByTagName(tag).item(0)).getAttribute("message"));
        }
    }

    @Test
    void markdownEscapesTextAndFencesCode() {
        String page = MarkdownFormat.write(awkward());
        String fenced = "````text\n" + PRINTED + "\n````";
        assertTrue(page.contains(fenced));
        String escaped = "\\<b\\>List\\<T\\> \\& \"a\" \\| \\*b\\* \\`\\`\\` \\[c\\](d)?\\[2J?";
        assertTrue(page.contains("| **" + escaped + "**<br>" + escaped + " |\n"), page);
        assertFalse(page.replace(fenced, "").contains("<b>"));
    }

    @Test
    void markdownFitsInAComment() {
        Report report = new Report("check", List.of());
        for (int count = 0; count < 10; count++) {
            report.add(new Finding(Tone.BAD, "title", "message", "step\n".repeat(3000), null, null));
        }
        String page = MarkdownFormat.write(report);
        assertTrue(page.length() < 65_536);
        assertTrue(page.contains("No room for 7 more"));
    }

    @Test
    void htmlEscapesTextAndLoadsNothing() throws Exception {
        String page = HtmlFormat.write(awkward());
        assertTrue(page.contains("&lt;b&gt;List&lt;T&gt; &amp; &quot;a&quot;"));
        for (String forbidden : List.of("<b>", "<T>", "\0", "<script", "src=", "href=", "url(")) {
            assertFalse(page.contains(forbidden), forbidden);
        }
    }

    @Test
    void anArrowGoesFromAStaleReadToTheWriteThatItSaw() throws Exception {
        String svg = Lanes.draw(new Trace(
                List.of("t1", "t2"),
                List.of(
                        new Step(0, "write", "A.java:1", "x = 1;", null, false),
                        new Step(0, "write", "A.java:2", "x = 2;", null, false),
                        new Step(1, "read", "A.java:3", "r = x;", 0, false))));
        assertTrue(parse(svg).getTextContent().contains("A.java:3  r = x;"));
        // From the left edge of the third row in the second lane to the right edge of the first row in the first.
        assertTrue(svg.contains("class=\"arrow\" d=\"M180 123H162V47H152\""), svg);
    }

    @Test
    void aStaleReadOfAnInitialValueHasAnArrowToo() {
        String svg = Lanes.draw(new Trace(List.of("main", "t1"), List.of(new Step(1, "read", "", "", -1, false))));
        assertTrue(svg.contains("the initial values"), svg);
        assertTrue(svg.contains("class=\"arrow\" d=\"M194 85H180V47H166\""), svg);
    }

    @Test
    void anErrorBarSpansItsIntervalOnALogarithmicScale() {
        String svg = RatioChart.draw(List.of(new Bar("", 1, 0.5, 2, Tone.PLAIN)));
        assertTrue(svg.contains("d=\"M284 0V24\""), svg);
        assertTrue(svg.contains("d=\"M24 8v8m0 -4H544m0 -4v8\""), svg);
    }
}
