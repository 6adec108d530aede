package io.latchwork.cli.explore;

import io.latchwork.checker.CounterExample;
import io.latchwork.checker.Result;
import io.latchwork.checker.report.Lanes;
import io.latchwork.cli.report.Report.Finding;
import io.latchwork.cli.report.Tone;
import io.latchwork.kit.Trace;
import java.util.List;

/** Gives a report an exploration's counter-example, to be drawn in lanes. */
final class Findings {
    private Findings() {}

    static Finding of(Tone tone, String title, Result result) {
        return new Finding(
                tone,
                title,
                result.reason(),
                result.counterExample().map(Object::toString).orElse(""),
                result.counterExample()
                        .filter(example -> !example.steps().isEmpty())
                        .map(Findings::trace)
                        .orElse(null),
                result.replayFile().isPresent() ? repeat(result) : null);
    }

    /** The report, with the command for replaying it as the user has to type that here. */
    static String text(Result result) {
        return result.toString().replace(": ./latchwork replay ", ": " + Published.launcher() + " replay ");
    }

    private static String repeat(Result result) {
        String text = text(result);
        return text.substring(text.lastIndexOf(Published.launcher() + " replay "));
    }

    private static Trace trace(CounterExample example) {
        List<Trace.Step> steps = example.steps().stream()
                .map(step -> new Trace.Step(
                        step.thread(),
                        Lanes.describe(step),
                        step.source(),
                        "",
                        step.staleFrom().isPresent() ? step.staleFrom().getAsInt() - 1 : null,
                        step.racing()))
                .toList();
        return new Trace(example.threads(), steps);
    }
}
