package io.latchwork.properties;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.kit.Checked;
import io.latchwork.kit.Verdict;
import io.latchwork.testing.Fault;
import io.latchwork.testing.Fault.Scenario;
import java.util.List;

/** Checks, in a class that is extended with {@code Rewritten}, the rule on errors that can strike anywhere. */
public final class Errors {
    private Errors() {}

    /** Runs each scenario with each fault at each point, and reports how many that were. */
    public static void strikeEverywhere(List<Scenario> scenarios) throws InterruptedException {
        int runs = 0;
        for (Scenario scenario : scenarios) {
            int before = runs;
            for (Fault fault : Fault.values()) {
                runs += fault.atEachPointIfAny(scenario);
            }
            assertTrue(runs > before, "nothing struck in a scenario");
        }
        Checked.within(
                Verdict.SAMPLED,
                runs + " errors, one at each allocation and unguarded call of " + scenarios.size() + " scenarios");
    }
}
