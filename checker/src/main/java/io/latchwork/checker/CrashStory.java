package io.latchwork.checker;

import io.latchwork.checker.disk.TooManyStates;
import io.latchwork.checker.execution.Action;
import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.runtime.Trace;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;

/** The counter-example of a crash: the steps up to the power failure, what it left, and how the recovery failed. */
final class CrashStory {
    private CrashStory() {}

    /**
     * Finds the execution's first fatal crash again, which is why a saved counter-example need not describe it.
     *
     * @param narrator tells of some of the execution's steps
     */
    static LoadedScenario.Rerun tell(
            CrashJudge judge,
            LoadedScenario scenario,
            Execution execution,
            Trace trace,
            boolean showOutput,
            Function<List<Action>, CounterExample> narrator)
            throws TooManyStates, Unfinished {
        CrashJudge.Fatal fatal = judge.firstFatal(execution);
        if (fatal == null) {
            return new LoadedScenario.Rerun(Ending.REDUNDANT, null);
        }
        LoadedScenario.Rerun recovery = scenario.rerun(
                fatal.recovery().setup,
                fatal.finding().script(),
                Recovery.BOUNDS,
                showOutput,
                ChronoUnit.FOREVER.getDuration());
        CounterExample failure = recovery.story();
        if (failure == null) {
            return recovery;
        }
        CounterExample before = narrator.apply(fatal.crash().stepsBefore(execution));
        List<CounterExample.Step> steps = new ArrayList<>(before.steps());
        steps.add(new CounterExample.Step(
                steps.size() + 1, 0, "THE POWER FAILS", "", "", "", "", "", OptionalInt.empty(), false));
        List<String> details = new ArrayList<>(failure.details());
        details.addAll(fatal.crash()
                .describe(call -> ", by " + before.threads().get(call.thread) + " at " + trace.sourceOf(call.step)));
        if (failure.threads().size() > 1) {
            details.add("the steps of recover:");
            new CounterExample(failure.kind(), "", List.of(), failure.threads(), failure.steps())
                    .toString()
                    .lines()
                    .filter(line -> !line.isEmpty())
                    .forEach(details::add);
        }
        String summary = failure.summary().startsWith("main threw ")
                ? "recover" + failure.summary().substring("main".length())
                : "in recover, " + failure.summary();
        return new LoadedScenario.Rerun(
                recovery.ending(),
                new CounterExample(
                        failure.kind(), "after a power failure, " + summary, details, before.threads(), steps));
    }
}
