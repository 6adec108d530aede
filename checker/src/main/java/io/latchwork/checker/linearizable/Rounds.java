package io.latchwork.checker.linearizable;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The rounds of one exploration. Scenarios with fewer calls come first, so that a failure has as few as it can. For each
 * number of calls, the specification first runs every sequence of them on one thread.
 */
public final class Rounds {
    /** Says why there can be no next round. */
    public static final class Refusal extends Exception {
        private static final long serialVersionUID = 1;

        Refusal(String reason) {
            super(reason);
        }
    }

    private final Declaration declaration;
    private final Operations operations;
    private final Scenarios generator;
    private final Specification specification = new Specification();
    private List<Scenario> scenarios = List.of();
    private @Nullable Round last;
    private int finishedSize;
    private long finishedScenarios;

    public Rounds(Declaration declaration, Operations operations) {
        this.declaration = declaration;
        this.operations = operations;
        this.generator = new Scenarios(declaration, operations.calls);
    }

    /** The round after the last one, which must have been searched to its end. Null if there is none. */
    public @Nullable Round next() throws Refusal {
        if (last != null && last.runsSpecification) {
            boolean again = specification.lacksSamples();
            String refusal = specification.takeSamples(operations.calls);
            if (refusal != null) {
                throw new Refusal(refusal);
            }
            return begin(last.size, again);
        }
        if (last != null) {
            finishedSize = last.size;
            finishedScenarios += scenarios.size();
        }
        int size = finishedSize + 1;
        if (size > declaration.calls) {
            return null;
        }
        if (generator.areTooMany(size)) {
            throw new Refusal("there are too many scenarios of " + size + " calls; use fewer operations or values");
        }
        scenarios = generator.ofSize(size);
        return begin(size, true);
    }

    /** What a pass covers. */
    public String describeBounds(boolean isSampled) {
        String count =
                finishedSize == declaration.calls ? String.format(Locale.ROOT, " (%,d in all)", finishedScenarios) : "";
        StringBuilder text = new StringBuilder(
                "linearizability of " + (isSampled ? "a sample for each size of the scenarios" : "every scenario")
                        + " with up to " + count(declaration.calls, "call") + " on up to "
                        + count(declaration.threads, "thread") + count + " of " + operations.describe());
        declaration.keptToOneThread.forEach(names -> text.append("; one thread calls " + String.join(" and ", names)));
        return text
                + (declaration.specification.equals(declaration.subject)
                        ? ""
                        : "; specification " + declaration.specification);
    }

    /** What has been covered so far, to follow the reason why the rest has not. */
    public String describeProgress() {
        return finishedSize == 0 ? "" : "; finished: every scenario of up to " + count(finishedSize, "call");
    }

    private Round begin(int size, boolean runsSpecification) {
        List<Scenario> cases = runsSpecification ? generator.sequencesFor(scenarios) : scenarios;
        last = new Round(
                last == null ? 0 : last.number + 1, size, runsSpecification, cases, operations.calls, specification);
        return last;
    }

    private static String count(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
