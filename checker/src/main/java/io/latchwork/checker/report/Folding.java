package io.latchwork.checker.report;

import io.latchwork.checker.CounterExample.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Makes one line of the steps that a thread takes in a row inside one call of a library. */
final class Folding {
    /** The action of a call's first line. */
    static final String CALL = "call";

    /** The action of a later line, when something else has come between. */
    private static final String INSIDE = "in";

    private Folding() {}

    /** {@code calls} has the call that a step is part of, by the step's number. A racing step keeps a line of its own. */
    static List<Step> fold(List<Step> steps, Map<Integer, LibraryCall> calls) {
        List<Step> lines = new ArrayList<>();
        int[] lineOfStep = new int[steps.size() + 1];
        Map<Integer, LibraryCall> lastCallOfThread = new HashMap<>();
        boolean isOpen = false;
        for (Step step : steps) {
            LibraryCall call = calls.get(step.number());
            OptionalInt staleFrom =
                    step.staleFrom().stream().map(write -> lineOfStep[write]).findFirst();
            boolean goesOn = call != null && call.equals(lastCallOfThread.get(step.thread()));
            if (call == null || step.racing()) {
                String source = call == null || call.source().isEmpty() ? step.source() : call.source();
                lines.add(moved(step, lines.size() + 1, source, staleFrom));
                isOpen = false;
            } else if (isOpen && goesOn && lines.get(lines.size() - 1).thread() == step.thread()) {
                Step line = lines.get(lines.size() - 1);
                if (line.staleFrom().isEmpty()) {
                    lines.set(lines.size() - 1, moved(line, line.number(), line.source(), staleFrom));
                }
            } else {
                String action = goesOn ? INSIDE : CALL;
                lines.add(new Step(
                        lines.size() + 1,
                        step.thread(),
                        action,
                        call.method(),
                        "",
                        "",
                        "",
                        call.source(),
                        staleFrom,
                        false));
                isOpen = true;
            }
            lineOfStep[step.number()] = lines.size();
            lastCallOfThread.compute(step.thread(), (thread, earlier) -> call);
        }
        return lines;
    }

    private static Step moved(Step step, int number, String source, OptionalInt staleFrom) {
        return new Step(
                number,
                step.thread(),
                step.action(),
                step.location(),
                step.mode(),
                step.read(),
                step.written(),
                source,
                staleFrom,
                step.racing());
    }
}
