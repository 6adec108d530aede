package io.latchwork.checker.litmus;

import java.util.Arrays;
import java.util.function.BiPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** A binary relation on up to 32 events, as a matrix of bits. */
final class Relation {
    private final int[] rows;

    private Relation(int size, IntUnaryOperator row) {
        rows = new int[size];
        Arrays.setAll(rows, row);
    }

    static Relation of(int size, BiPredicate<Integer, Integer> related) {
        return new Relation(size, a -> {
            int row = 0;
            for (int b = 0; b < size; b++) {
                row |= related.test(a, b) ? 1 << b : 0;
            }
            return row;
        });
    }

    Relation or(Relation other) {
        return new Relation(rows.length, a -> rows[a] | other.rows[a]);
    }

    Relation and(Relation other) {
        return new Relation(rows.length, a -> rows[a] & other.rows[a]);
    }

    Relation without(Relation other) {
        return new Relation(rows.length, a -> rows[a] & ~other.rows[a]);
    }

    Relation then(Relation other) {
        return new Relation(rows.length, a -> {
            int row = 0;
            for (int b = 0; b < rows.length; b++) {
                row |= (rows[a] >> b & 1) != 0 ? other.rows[b] : 0;
            }
            return row;
        });
    }

    Relation closure() {
        Relation closure = this;
        for (int length = 1; length < rows.length; length *= 2) {
            closure = closure.or(closure.then(closure));
        }
        return closure;
    }

    boolean isIrreflexive() {
        return IntStream.range(0, rows.length).noneMatch(a -> (rows[a] >> a & 1) != 0);
    }
}
