package io.latchwork.cli.report;

import java.util.Locale;

/** What HTML, SVG and XML have in common. */
final class Markup {
    private Markup() {}

    /** Makes text safe between tags and in a quoted attribute. */
    static String escape(String text) {
        return Report.printable(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }

    /** Returns the class by which the style sheet knows a tone. */
    static String style(Tone tone) {
        return tone.name().toLowerCase(Locale.ROOT);
    }
}
