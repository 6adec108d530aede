package io.latchwork.checker;

import io.latchwork.checker.execution.Ending;
import io.latchwork.checker.execution.Execution;
import io.latchwork.checker.execution.Observer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Makes a search with few preemptions look for one failure that is known already, and not for long. It counts executions,
 * so that unless these are very slow a scenario has the same counter-example on every machine.
 */
final class Shortening implements Observer {
    static final int MAX_PREEMPTIONS = 2;

    private static final int MAX_EXECUTIONS = 1_000;

    /** A lost update interrupts one thread, and returns to the one that joins it. */
    private static final int FEW_RETURNS = 2;

    private final String failure;
    private final AtomicInteger executions = new AtomicInteger();

    Shortening(Ending failure) {
        this.failure = identity(failure);
    }

    /** Whether it often comes back to a thread that it has left. */
    static boolean isWorthIt(CounterExample story) {
        long threads = story.steps().stream()
                .map(CounterExample.Step::thread)
                .distinct()
                .count();
        return switches(story) + 1 - threads > FEW_RETURNS;
    }

    /** A stale read counts too, since it is no easier to follow. */
    static long difficulty(CounterExample story) {
        return switches(story)
                + story.steps().stream()
                        .filter(step -> step.staleFrom().isPresent())
                        .count();
    }

    @Override
    public Ending judge(Execution execution, Ending ending) {
        if (executions.incrementAndGet() > MAX_EXECUTIONS) {
            return new Ending.GaveUp("no shorter execution was found");
        }
        return ending instanceof Ending.Failure && !identity(ending).equals(failure) ? Ending.REDUNDANT : ending;
    }

    private static int switches(CounterExample story) {
        List<CounterExample.Step> steps = story.steps();
        int switches = 0;
        for (int i = 1; i < steps.size(); i++) {
            switches += steps.get(i).thread() == steps.get(i - 1).thread() ? 0 : 1;
        }
        return switches;
    }

    /** What two executions with the same bug have in common. The numbers in a message may differ. */
    private static String identity(Ending failure) {
        if (failure instanceof Ending.Thrown thrown) {
            return thrown.description().replaceAll("-?\\d+", "0");
        }
        if (failure instanceof Ending.Raced race) {
            return race.variable().kind;
        }
        return failure instanceof Ending.Stuck stuck ? "stuck " + stuck.spinning() : failure.toString();
    }
}
