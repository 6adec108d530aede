package io.latchwork.cli.report;

import io.latchwork.kit.Trace;
import io.latchwork.kit.Trace.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Draws a counter-example: a lane for each thread, time going down, and an arrow from each stale read to its write. */
final class Lanes {
    private static final int LONGEST_LINE = 58;
    private static final int MARGIN = 28;
    private static final int PADDING = 6;
    private static final int HEADING = 28;
    private static final int ROW = 38;

    private final List<Step> steps;
    private final int[] left;
    private final Svg svg = new Svg();

    private Lanes(Trace trace) {
        steps = withInitialValues(trace.steps());
        left = new int[trace.threads().size() + 1];
        left[0] = MARGIN;
        for (int thread = 0; thread < trace.threads().size(); thread++) {
            int lane = thread;
            int characters = Stream.concat(
                            Stream.of(trace.threads().get(thread)),
                            steps.stream()
                                    .filter(step -> step.thread() == lane)
                                    .flatMap(step -> Stream.of(action(step), place(step))))
                    .mapToInt(String::length)
                    .max()
                    .orElseThrow();
            left[thread + 1] = left[thread] + characters * Svg.CHARACTER_WIDTH + 2 * PADDING + MARGIN;
        }
    }

    static String draw(Trace trace) {
        return new Lanes(trace).draw(trace.threads());
    }

    /** Adds a first step for the arrows to point at, if some read saw a value that no step wrote. */
    private static List<Step> withInitialValues(List<Step> steps) {
        if (steps.stream().noneMatch(step -> step.staleFrom() != null && step.staleFrom() < 0)) {
            return steps;
        }
        List<Step> all = new ArrayList<>(List.of(new Step(0, "the initial values", "", "", null, false)));
        for (Step step : steps) {
            Integer write = step.staleFrom() == null ? null : step.staleFrom() + 1;
            all.add(new Step(step.thread(), step.action(), step.place(), step.source(), write, step.racing()));
        }
        return all;
    }

    private String draw(List<String> threads) {
        int height = top(steps.size());
        for (int thread = 0; thread < threads.size(); thread++) {
            svg.box("lane", left[thread], 0, width(thread), height);
            svg.text("name", left[thread] + PADDING, 18, threads.get(thread));
        }
        for (int index = 0; index < steps.size(); index++) {
            Step step = steps.get(index);
            int x = left[step.thread()];
            svg.box(
                    step.staleFrom() != null || step.racing() ? "step marked" : "step",
                    x,
                    top(index),
                    width(step.thread()),
                    ROW - 4);
            svg.text("action", x + PADDING, top(index) + 14, action(step));
            svg.text("faint", x + PADDING, top(index) + 28, place(step));
        }
        for (int index = 0; index < steps.size(); index++) {
            Integer write = steps.get(index).staleFrom();
            if (write != null) {
                arrow(index, write);
            }
        }
        return svg.finish("The counter-example, with a lane for each thread", left[threads.size()], height);
    }

    /** Goes up the gutter at the left of the reader's lane, where it covers no text. */
    private void arrow(int read, int write) {
        int reader = steps.get(read).thread();
        int writer = steps.get(write).thread();
        int gutter = left[reader] - 10 - 4 * (read % 4);
        boolean pointsLeft = writer < reader;
        int tip = pointsLeft ? left[writer] + width(writer) : left[writer];
        int y = top(write) + ROW / 2;
        svg.path("arrow", "M" + left[reader] + " " + (top(read) + ROW / 2) + "H" + gutter + "V" + y + "H" + tip);
        svg.path("arrowhead", "M" + tip + " " + y + "l" + (pointsLeft ? 8 : -8) + " -4v8z");
    }

    private int width(int thread) {
        return left[thread + 1] - left[thread] - MARGIN;
    }

    private static int top(int index) {
        return HEADING + index * ROW;
    }

    private static String action(Step step) {
        return step.action() + (step.staleFrom() != null ? "  STALE" : "") + (step.racing() ? "  RACE" : "");
    }

    private static String place(Step step) {
        String text = (step.place() + "  " + step.source()).strip();
        return text.length() > LONGEST_LINE ? text.substring(0, LONGEST_LINE - 3) + "..." : text;
    }
}
