package io.latchwork.checker.linearizable;

import io.latchwork.checker.CounterExample;
import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.Observer;
import io.latchwork.checker.runtime.Setup;
import java.util.List;
import java.util.Set;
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
    private final Set<String> outcomes = ConcurrentHashMap.newKeySet();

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
    }

    /** The program that stands for all its scenarios. */
    public Setup.Scenario programOn(Operations operations) {
        return () -> new Client(operations, this).run();
    }

    /** Each call with each result that it has had, such as {@code poll(): null}. */
    public Set<String> outcomes() {
        return outcomes;
    }

    @Override
    public Ending judge(Execution execution, Ending ending) {
        if (!(ending instanceof Ending.Passed || ending instanceof Ending.Stuck)) {
            return ending;
        }
        List<Invocation> made = Invocation.allIn(execution);
        boolean allReturned = made.stream().allMatch(Invocation::hasReturned);
        if (allReturned && !execution.thread(0).hasEnded()) {
            return ending; // the constructor is stuck
        }
        if (runsSpecification) {
            specification.note(made);
            return new Ending.Passed("");
        }
        if (made.stream().anyMatch(this::isWronglyBlocked)) {
            return ending;
        }
        List<Orders.Forced> forced = new Orders(execution, made, specification.behaviour()).findUnexplained();
        if (forced != null) {
            return allReturned ? unexplained(execution, forced) : ending;
        }
        made.forEach(call -> outcomes.add(call.describe(calls)));
        return new Ending.Passed(made.get(0).describe(calls));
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
