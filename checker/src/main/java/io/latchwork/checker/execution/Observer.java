package io.latchwork.checker.execution;

/**
 * Judges each execution once it is over. An observer reads the execution's actions and their events, and needs to know
 * nothing of how the search chose it or how the Java was run. Several workers may call it at once.
 */
@FunctionalInterface
public interface Observer {
    Observer NONE = (execution, ending) -> ending;

    /** Returns the ending that is to count, which is the given one if it has no objection. */
    Ending judge(Execution execution, Ending ending);

    /** Whether the executions are those of many small scenarios, so that the search soon gets to each. */
    default boolean judgesManyScenarios() {
        return false;
    }
}
