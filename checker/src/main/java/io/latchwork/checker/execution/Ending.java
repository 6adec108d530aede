package io.latchwork.checker.execution;

import io.latchwork.checker.memory.Event;
import io.latchwork.checker.step.Fact;
import io.latchwork.checker.step.Interpreter;
import io.latchwork.checker.step.Variable;
import java.util.List;
import java.util.function.BiPredicate;

/** How an execution ended. */
public sealed interface Ending {
    Ending REDUNDANT = new Redundant();

    /** The scenario returned this, and no thread is left but daemons. */
    record Passed(String outcome) implements Ending {}

    /** Whatever could still happen here is covered by other executions. */
    record Redundant() implements Ending {}

    /** Threads keep getting in each other's way, so that there is no end of executions like this one. */
    record Unbounded() implements Ending {}

    /** An ending after which the search does not go on. */
    sealed interface Stop extends Ending {}

    /** The search must begin again, knowing this. */
    record Learned(Fact fact) implements Stop {}

    /** The checker cannot follow the code any further. */
    record GaveUp(String reason) implements Stop {
        public boolean isEndless() {
            return reason.startsWith(Interpreter.ENDLESS);
        }
    }

    /** A thread did not take the step that it took at this point before. */
    record Diverged(String detail) implements Stop {}

    /** An ending that is a bug in the checked code. */
    sealed interface Failure extends Stop {}

    /** An exception ended the thread. */
    record Thrown(int thread, String description) implements Failure {}

    /** Two accesses to the variable race. */
    record Raced(Variable variable, Event earlier, Event later) implements Failure {}

    /**
     * The specification cannot give the results that the calls had.
     *
     * @param order the actions, in an order in which they can be told
     * @param mustPrecede the pairs of them that no telling may swap, beyond those that the graph orders
     */
    record Unexplained(String summary, List<Action> order, BiPredicate<Action, Action> mustPrecede)
            implements Failure {}

    /** These threads wait for ever, or spin for ever if {@code spinning} is set. */
    record Stuck(List<Integer> threads, boolean spinning) implements Failure {}
}
