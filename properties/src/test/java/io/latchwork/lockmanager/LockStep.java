package io.latchwork.lockmanager;

import io.latchwork.LockMode;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;

/** One move of one backend. A move that does not apply is skipped, so a history shrinks freely. */
record LockStep(Move move, int backend, String key, LockMode mode, int choice) {
    static final int BACKENDS = 5;

    enum Move {
        LOCK,
        LOCK_TIMED,
        TRY,
        UNLOCK,
        UNLOCK_ALL,
        RECONNECT,
        BEGIN_OR_END,
        AWAIT_END,
        /** Ends a waiter's timed park, but does not let it see that yet. */
        EXPIRE,
        INTERRUPT
    }

    static Arbitrary<List<LockStep>> histories() {
        Arbitrary<Move> moves = Arbitraries.frequency(
                Tuple.of(10, Move.LOCK),
                Tuple.of(4, Move.LOCK_TIMED),
                Tuple.of(3, Move.TRY),
                Tuple.of(2, Move.UNLOCK),
                Tuple.of(1, Move.UNLOCK_ALL),
                Tuple.of(1, Move.RECONNECT),
                Tuple.of(2, Move.BEGIN_OR_END),
                Tuple.of(1, Move.AWAIT_END),
                Tuple.of(4, Move.EXPIRE),
                Tuple.of(1, Move.INTERRUPT));
        // The first two keys have the same hash code.
        return Combinators.combine(
                        moves,
                        Arbitraries.of(0, 1, 2, 3, 4),
                        Arbitraries.of("Aa", "BB", "c"),
                        Arbitraries.of(LockMode.class),
                        Arbitraries.integers().between(0, 59).withDistribution(RandomDistribution.uniform()))
                .as(LockStep::new)
                .list()
                .ofMaxSize(80)
                .withSizeDistribution(RandomDistribution.uniform());
    }

    @Override
    public String toString() {
        return "b" + backend + " " + move + " " + key + " " + mode + " " + choice;
    }
}
