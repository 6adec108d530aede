package io.latchwork.cli.mutants;

import io.latchwork.cli.Harness;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Guesses which check will catch a mutant soonest. The guess decides only the order in which they run. */
final class Chances {
    /** What any check costs, for loading its classes again. */
    private static final double LEAST_SECONDS = 0.03;

    private static final int UNLIKELY = 10;

    private final History history;
    private final Map<String, Integer> catches = new ConcurrentHashMap<>();

    Chances(History history) {
        this.history = history;
    }

    void noteCatch(Check check, Mutant mutant) {
        catches.merge(mutant.method() + check.fullName(), UNLIKELY, Integer::sum);
        catches.merge(mutant.file() + check.fullName(), 1, Integer::sum);
    }

    /** Returns a number that is higher for a check that is more likely to catch the mutant in each second. */
    double of(Check check, Mutant mutant, double seconds) {
        double chance = Math.sqrt(1.0
                + catches.getOrDefault(mutant.method() + check.fullName(), 0)
                + catches.getOrDefault(mutant.file() + check.fullName(), 0));
        if (mutant.kind().needsARace() && check.harness() != Harness.MODEL) {
            chance /= UNLIKELY;
        }
        if (!check.reaches(mutant)) {
            chance /= UNLIKELY;
        }
        if (history.isNew(check)) {
            chance *= UNLIKELY * UNLIKELY;
        }
        return history.caught(check, mutant) ? Double.MAX_VALUE : chance / (LEAST_SECONDS + seconds);
    }
}
