package io.latchwork.properties;

import java.util.Set;
import net.jqwik.api.statistics.Statistics;

/** Fails a property whose tries, all together, never reached one of the situations that it is there for. */
public final class Goals {
    private Goals() {}

    /** Notes which goals this try reached. */
    public static <G extends Enum<G>> void tally(Class<G> goals, Set<G> reached) {
        for (G goal : goals.getEnumConstants()) {
            Statistics.label(goal.name())
                    .collect(reached.contains(goal))
                    .coverage(tries -> tries.check(true).count(count -> count > 0));
        }
    }
}
