package io.latchwork.checker.report;

import io.latchwork.checker.CounterExample;
import io.latchwork.checker.CounterExample.Step;
import java.util.ArrayList;
import java.util.List;

/** Draws a counter-example as text: a step a line, indented to its thread's lane. */
public final class Lanes {
    private static final int MAX_STEPS = 100;
    private static final int MAX_LANE_WIDTH = 16;
    private static final int MAX_SOURCE_COLUMN = 100;

    private Lanes() {}

    public static String draw(CounterExample example) {
        List<String> lines = new ArrayList<>(List.of(example.summary()));
        example.details().forEach(detail -> lines.add("  " + detail));
        List<Step> steps = example.steps();
        if (steps.isEmpty()) {
            return String.join("\n", lines);
        }
        int width = Math.min(
                MAX_LANE_WIDTH,
                2 + example.threads().stream().mapToInt(String::length).max().orElse(0));
        StringBuilder header = new StringBuilder("      ");
        example.threads()
                .forEach(name -> header.append(pad(name.substring(0, Math.min(name.length(), width - 1)), width)));
        lines.add("");
        lines.add(header.toString().stripTrailing());
        if (steps.size() > MAX_STEPS) {
            lines.add("      (" + (steps.size() - MAX_STEPS) + " earlier steps)");
            steps = steps.subList(steps.size() - MAX_STEPS, steps.size());
        }
        List<String> texts = steps.stream()
                .map(step -> String.format(
                        "%4d  %s%s", step.number(), pad("|", width).repeat(step.thread()), describe(step)))
                .toList();
        int column = Math.min(
                MAX_SOURCE_COLUMN, texts.stream().mapToInt(String::length).max().orElse(0));
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            lines.add((pad(texts.get(i), column) + "  " + step.source() + remark(step)).stripTrailing());
        }
        if (steps.stream().anyMatch(step -> step.action().equals(Folding.CALL))) {
            lines.add("      (the option unfold shows the steps inside these calls)");
        }
        return String.join("\n", lines);
    }

    public static String describe(Step step) {
        StringBuilder text = new StringBuilder(step.action());
        if (!step.location().isEmpty()) {
            text.append(' ').append(step.location());
        }
        if (!step.read().isEmpty() && !step.written().isEmpty()) {
            text.append(": ").append(step.read()).append(" -> ").append(step.written());
        } else if (!step.read().isEmpty() || !step.written().isEmpty()) {
            text.append(" = ").append(step.read()).append(step.written());
        }
        return step.mode().isEmpty() ? text.toString() : text + " (" + step.mode() + ")";
    }

    private static String remark(Step step) {
        String race = step.racing() ? "  <- RACE" : "";
        if (step.staleFrom().isEmpty()) {
            return race;
        }
        int write = step.staleFrom().getAsInt();
        return race + "  <- STALE: sees " + (write == 0 ? "the initial value" : "the write at step " + write);
    }

    private static String pad(String text, int width) {
        return text + " ".repeat(Math.max(0, width - text.length()));
    }
}
