package io.latchwork.checker;

import java.time.Duration;
import java.util.SortedSet;
import java.util.TreeSet;

/** The counts of an exploration so far. The caller may read them while a thread that overran its budget still runs. */
final class Tally {
    final SortedSet<String> outcomes = new TreeSet<>();
    final SortedSet<String> contended = new TreeSet<>();
    long executions;
    long abandoned;
    private final long start = System.nanoTime();
    private long outcomeCharacters;

    synchronized void passed(String outcome) {
        executions++;
        outcomeCharacters += outcomes.add(outcome) ? outcome.length() : 0;
    }

    synchronized void failed() {
        executions++;
    }

    synchronized void abandoned() {
        abandoned++;
    }

    synchronized void clear() {
        outcomes.clear();
        outcomeCharacters = 0;
        executions = 0;
        abandoned = 0;
    }

    synchronized long outcomeCharacters() {
        return outcomeCharacters;
    }

    synchronized Tally copy() {
        Tally copy = new Tally();
        copy.outcomes.addAll(outcomes);
        copy.contended.addAll(contended);
        copy.executions = executions;
        copy.abandoned = abandoned;
        return copy;
    }

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - start);
    }
}
