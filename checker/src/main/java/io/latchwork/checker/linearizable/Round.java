package io.latchwork.checker.linearizable;

import io.latchwork.checker.CounterExample;
import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.Observer;
import io.latchwork.checker.runtime.Setup;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What one search covers: the scenarios with one number of calls. A round on the specification notes what each execution
 * does, and a round on the subject judges each execution by those notes.
 */
public final class Round implements Observer {
    /** Its place among the rounds of its exploration. */
    public final int number;

    public final boolean runsSpecification;

    final int size;
    final List<Scenario> scenarios;

    /** What the numbers in the scenarios stand for. */
    final List<Call> calls;

    /** Sequences of calls by which the specification makes samples; see {@link Values}. */
    final List<int[]> sampleHistories;

    private final Specification specification;

    /** For each call, by what it has come to, the text of the two together. */
    private final List<Map<String, String>> outcomes = new ArrayList<>();

    Round(
            int number,
            int size,
            boolean runsSpecification,
            List<Scenario> scenarios,
            List<Call> calls,
            Specification specification) {
        this.number = number;
        this.size = size;
        this.runsSpecification = runsSpecification;
        this.scenarios = scenarios;
        this.calls = calls;
        this.specification = specification;
        this.sampleHistories = specification.sampleHistories();
        calls.forEach(call -> outcomes.add(new ConcurrentHashMap<>()));
    }

    /** The program that stands for all its scenarios. */
    public Setup.Scenario programOn(Operations operations) {
        return () -> new Client(operations, this).run();
    }

    /** Each call with each result that it has had, such as {@code poll(): null}. */
    public List<String> outcomes() {
        return outcomes.stream().flatMap(known -> known.values().stream()).toList();
    }

    @Override
    public boolean judgesManyScenarios() {
        return true;
    }

    @Override
    public Ending judge(Execution execution, Ending ending) {
        if (!(ending instanceof Ending.Passed || ending instanceof Ending.Stuck)) {
            return ending;
        }
        List<Invocation> made = Invocation.allIn(execution);
        boolean allReturned = ending instanceof Ending.Passed || made.stream().allMatch(Invocation::hasReturned);
        if (allReturned && !execution.thread(0).hasEnded()) {
            return ending; // the constructor is stuck
        }
        if (runsSpecification) {
            specification.note(made);
            return new Ending.Passed("");
        }
        if (!allReturned && made.stream().anyMatch(this::isWronglyBlocked)) {
            return ending;
        }
        List<Orders.Forced> forced = new Orders(execution, made, specification.behaviour()).findUnexplained();
        if (forced != null) {
            return allReturned ? unexplained(execution, forced) : ending;
        }
        made.forEach(this::outcomeOf);
        return new Ending.Passed(outcomeOf(made.get(0)));
    }

    private String outcomeOf(Invocation call) {
        Map<String, String> known = outcomes.get(call.call());
        String outcome = known.get(call.outcome());
        return outcome != null ? outcome : known.computeIfAbsent(call.outcome(), key -> call.describe(calls));
    }

    /** Puts the calls and their results ahead of the story of a failed execution. */
    public CounterExample withCalls(CounterExample story, Execution execution, Ending.Failure failure) {
        return new CallTable(this, execution, specification.behaviour()).addTo(story, failure);
    }

    boolean isWronglyBlocked(Invocation invocation) {
        return !invocation.hasReturned() && !calls.get(invocation.call()).mayBlock();
    }

    private static Ending unexplained(Execution execution, List<Orders.Forced> forced) {
        return new Ending.Unexplained(
                "not linearizable: no order of these calls explains their results",
                ForcedGraph.inOrder(execution, forced),
                (earlier, later) -> forced.stream()
                        .anyMatch(pair ->
                                pair.first().end() == earlier && pair.second().begin() == later));
    }
}
