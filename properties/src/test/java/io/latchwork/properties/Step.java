package io.latchwork.properties;

import io.latchwork.specs.Form;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;

/**
 * One move in a generated history. Every step is legal in every state, so a history shrinks freely.
 *
 * @param form for a call, how it waits
 * @param choice picks among whatever the move could apply to
 */
public record Step(Move move, Form form, int choice) {
    public enum Move {
        CALL,
        /** Ends a hold, a job or a flush. */
        FINISH,
        /** Lets a waiter run, whether or not it was woken. */
        PROCEED,
        EXPIRE,
        INTERRUPT
    }

    public static Arbitrary<List<Step>> histories() {
        Arbitrary<Move> moves = Arbitraries.frequency(
                Tuple.of(4, Move.CALL),
                Tuple.of(2, Move.FINISH),
                Tuple.of(2, Move.PROCEED),
                Tuple.of(1, Move.EXPIRE),
                Tuple.of(1, Move.INTERRUPT));
        Arbitrary<Integer> choices =
                Arbitraries.integers().between(0, 59).withDistribution(RandomDistribution.uniform());
        return Combinators.combine(moves, Arbitraries.of(Form.class), choices)
                .as(Step::new)
                .list()
                .ofMaxSize(60)
                .withSizeDistribution(RandomDistribution.uniform());
    }

    public <T> Optional<T> pick(List<T> all, Predicate<T> eligible) {
        List<T> candidates = all.stream().filter(eligible).toList();
        return candidates.isEmpty() ? Optional.empty() : Optional.of(candidates.get(choice % candidates.size()));
    }

    @Override
    public String toString() {
        return move + (move == Move.CALL ? " " + form : "") + " " + choice;
    }
}
