package io.latchwork.cli.report;

import io.latchwork.kit.Trace;
import io.latchwork.kit.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a command found. All of its strings are plain text, which each format escapes in its own way. */
public final class Report {
    /** One thing that was tried. The worst of them gives the exit status, and each is a test case in JUnit's XML. */
    public record Case(String group, String name, Tone tone, String message, String detail, double seconds) {}

    /** Something that needs room: a counter-example, or a tool's own words. One that was hoped for is GOOD. */
    public record Finding(
            Tone tone,
            String title,
            String message,
            String detail,
            @Nullable Trace trace,
            @Nullable String repeat) {}

    /** A part of the report, under a title that may be empty. */
    public sealed interface Section {
        String title();
    }

    /** A table. The first line of a cell has its tone. */
    public record Matrix(String title, List<String> heading, List<List<Cell>> rows) implements Section {}

    /** A table too long for a screen. The pages always show it, and the text only if {@link #showDetails} says so. */
    public record Details(Matrix matrix) implements Section {
        @Override
        public String title() {
            return matrix.title();
        }
    }

    public record Cell(String text, Tone tone) {
        public static Cell plain(String text) {
            return new Cell(text, Tone.PLAIN);
        }
    }

    public record Notes(String title, Tone tone, List<String> lines) implements Section {}

    /** Ratios with their intervals. Only HTML and SVG draw it, so the same figures belong in a matrix too. */
    public record Chart(String title, List<Bar> bars) implements Section {}

    /** A published ratio is drawn beside the measured one. */
    public record Bar(
            String label,
            double ratio,
            double low,
            double high,
            Tone tone,
            @Nullable Double published) {
        public Bar(String label, double ratio, double low, double high, Tone tone) {
            this(label, ratio, low, high, tone, null);
        }
    }

    final String title;
    final List<Case> cases = new ArrayList<>();
    final List<Finding> findings = new ArrayList<>();
    final List<Section> sections = new ArrayList<>();
    final Map<String, Object> data = new LinkedHashMap<>();
    String summary = "";
    boolean detailsInText;

    /** The results are the records that JSON lists under that name. */
    public Report(String command, List<?> results) {
        title = "latchwork " + command;
        data.put("results", results);
    }

    public void add(Case tried) {
        cases.add(tried);
    }

    public void add(Finding finding) {
        findings.add(finding);
    }

    /** Adds the section unless there is nothing in it. */
    public void add(Section section) {
        boolean empty = (section instanceof Matrix matrix && matrix.rows().isEmpty())
                || (section instanceof Details details
                        && details.matrix().rows().isEmpty())
                || (section instanceof Notes notes && notes.lines().isEmpty())
                || (section instanceof Chart chart && chart.bars().isEmpty());
        if (!empty) {
            sections.add(section);
        }
    }

    public void showDetails(boolean inText) {
        detailsInText = inText;
    }

    /** Adds a member to the JSON, beside {@code results}. */
    public void put(String name, Object value) {
        data.put(name, value);
    }

    /** Adds to the few words that close the text and open the pages. */
    public void conclude(String sentence) {
        summary = (summary + " " + sentence).strip();
    }

    public int exitStatus() {
        return switch (tone()) {
            case BAD -> Verdict.FAILED.exitStatus();
            case UNFINISHED -> Verdict.INCOMPLETE.exitStatus();
            case PLAIN, GOOD, WARNING -> 0;
        };
    }

    Tone tone() {
        return cases.stream().map(Case::tone).max(Comparator.naturalOrder()).orElse(Tone.PLAIN);
    }

    /** Replaces what could steer a terminal or is not allowed in XML. */
    public static String printable(String text) {
        return text.replace("\r\n", "\n").replaceAll("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF&&[^\\n\\t]]", "?");
    }
}
