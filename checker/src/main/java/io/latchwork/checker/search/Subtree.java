package io.latchwork.checker.search;

import java.util.Arrays;

/**
 * A unit of work: all the executions below a path of decisions, less the parts that its worker gives away. Subtrees
 * sort in the order in which a single worker would come to them.
 */
final class Subtree implements Comparable<Subtree> {
    final Decision[] decisions;
    final int[] choices;

    /** A guess at its share of the whole search. */
    final double weight;

    Subtree(Decision[] decisions, int[] choices, double weight) {
        this.decisions = decisions;
        this.choices = choices;
        this.weight = weight;
    }

    static Subtree whole() {
        return new Subtree(new Decision[0], new int[0], 1);
    }

    @Override
    public int compareTo(Subtree other) {
        return Arrays.compare(choices, other.choices);
    }
}
