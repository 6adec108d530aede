package io.latchwork.checker.search;

import io.latchwork.checker.execution.Ending;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What some executions have come to. Not thread-safe. */
public final class Tally {
    private static final int MAX_OUTCOMES = 100_000;
    private static final long MAX_OUTCOME_CHARACTERS = 50_000_000;

    /** How many different crashes were recovered from. Only the total of a whole exploration has it. */
    public long crashStates;

    private final Set<String> outcomes = new HashSet<>();
    private long outcomeCharacters;
    private long executions;
    private long abandoned;
    private boolean cutShort;

    public SortedSet<String> outcomes() {
        return new TreeSet<>(outcomes);
    }

    /** How many ran to their end, a failed one included. */
    public long executions() {
        return executions;
    }

    public long abandoned() {
        return abandoned;
    }

    /** Whether some were dropped although no other covers them. */
    public boolean wasCutShort() {
        return cutShort;
    }

    public void count(Ending ending) {
        if (ending instanceof Ending.Passed passed) {
            executions++;
            addOutcome(passed.outcome());
        } else if (ending instanceof Ending.Failure) {
            executions++;
        } else if (!(ending instanceof Ending.Stop)) {
            abandoned++;
            cutShort |= ending instanceof Ending.Unbounded;
        }
    }

    /** Null unless there are more outcomes than can be kept. */
    Ending.@Nullable GaveUp overflow() {
        return outcomes.size() <= MAX_OUTCOMES && outcomeCharacters <= MAX_OUTCOME_CHARACTERS
                ? null
                : new Ending.GaveUp("the scenario has more than " + MAX_OUTCOMES + " outcomes, or "
                        + MAX_OUTCOME_CHARACTERS + " characters of them");
    }

    public void add(Tally other) {
        other.outcomes.forEach(this::addOutcome);
        executions += other.executions;
        abandoned += other.abandoned;
        cutShort |= other.cutShort;
    }

    void clear() {
        outcomes.clear();
        outcomeCharacters = 0;
        executions = 0;
        abandoned = 0;
        cutShort = false;
    }

    public void addOutcome(String outcome) {
        outcomeCharacters += outcomes.add(outcome) ? outcome.length() : 0;
    }
}
