package io.latchwork.cli.report;

import static io.latchwork.cli.report.Figures.figure;

import io.latchwork.cli.report.Report.Bar;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;

/** Draws ratios as bars from 1, with error bars. The scale is logarithmic, so half and double look alike. */
final class RatioChart {
    private static final double[] TICKS = {0.01, 0.1, 0.2, 0.5, 0.8, 0.9, 0.95, 1.05, 1.1, 1.25, 2, 5, 10, 100};
    private static final int PLOT_WIDTH = 520;
    private static final int TICK_ROOM = 44;
    private static final int ROW = 24;

    private final int left;
    private final double least;
    private final double most;
    private final Svg svg = new Svg();

    private RatioChart(List<Bar> bars) {
        left = 24
                + Svg.CHARACTER_WIDTH
                        * bars.stream()
                                .mapToInt(bar -> bar.label().length())
                                .max()
                                .orElse(0);
        DoubleSummaryStatistics range = bars.stream()
                .flatMapToDouble(bar -> DoubleStream.of(
                        0.9, 1.1, bar.low(), bar.high(), Objects.requireNonNullElse(bar.published(), 1.0)))
                .summaryStatistics();
        least = range.getMin();
        most = range.getMax();
    }

    static String draw(List<Bar> bars) {
        return new RatioChart(bars).plot(bars);
    }

    private String plot(List<Bar> bars) {
        int bottom = bars.size() * ROW;
        int last = -TICK_ROOM;
        for (double tick : TICKS) {
            boolean hasRoom = x(tick) - last >= TICK_ROOM && Math.abs(x(tick) - x(1)) >= TICK_ROOM;
            if (tick >= least && tick <= most && hasRoom) {
                tick("grid", tick, bottom);
                last = x(tick);
            }
        }
        tick("line", 1, bottom);
        for (int index = 0; index < bars.size(); index++) {
            Bar bar = bars.get(index);
            int y = index * ROW + ROW / 2;
            int end = x(bar.ratio());
            svg.text("action", 0, y + 4, bar.label());
            svg.box("bar " + Markup.style(bar.tone()), Math.min(x(1), end), y - 7, Math.abs(end - x(1)), 14);
            svg.path("line", "M" + x(bar.low()) + " " + (y - 4) + "v8m0 -4H" + x(bar.high()) + "m0 -4v8");
            svg.text("action", left + PLOT_WIDTH + 16, y + 4, figure(bar.ratio()));
            Double published = bar.published();
            if (published != null) {
                diamond(x(published), y);
                svg.text("published", left + PLOT_WIDTH + 72, y + 4, figure(published));
            }
        }
        boolean withPublished = bars.stream().anyMatch(bar -> bar.published() != null);
        if (withPublished) {
            diamond(8, bottom + 12);
            svg.text("published", 20, bottom + 16, "published, for the whole server");
        }
        return svg.finish(
                "Ratios with their 95% intervals", left + PLOT_WIDTH + (withPublished ? 120 : 80), bottom + ROW);
    }

    private void diamond(int x, int y) {
        svg.path("published", "M" + x + " " + (y - 6) + "l6 6l-6 6l-6 -6z");
    }

    private void tick(String style, double ratio, int bottom) {
        svg.path(style, "M" + x(ratio) + " 0V" + bottom);
        svg.text("faint centred", x(ratio), bottom + 16, Double.toString(ratio).replaceFirst("\\.0$", ""));
    }

    private int x(double ratio) {
        return left + (int) Math.round(PLOT_WIDTH * Math.log(ratio / least) / Math.log(most / least));
    }
}
