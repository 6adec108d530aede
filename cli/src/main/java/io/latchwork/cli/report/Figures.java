package io.latchwork.cli.report;

import java.util.Locale;

/** How ratios are written, in every format. */
public final class Figures {
    private Figures() {}

    public static String figure(double ratio) {
        return String.format(Locale.ROOT, "%.2f", ratio);
    }

    public static String interval(double low, double high) {
        return figure(low) + " to " + figure(high);
    }
}
