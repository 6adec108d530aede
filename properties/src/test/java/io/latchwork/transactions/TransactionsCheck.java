package io.latchwork.transactions;

import io.latchwork.groupclog.Crowd;
import io.latchwork.properties.Goals;
import io.latchwork.properties.Sampled;
import io.latchwork.properties.Step;
import java.io.IOException;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class TransactionsCheck {
    @Provide
    Arbitrary<List<Step>> histories() {
        return Step.histories();
    }

    @Property
    @Sampled(tries = 1000, of = "histories of up to 60 commits and aborts, with one failing append or flush")
    void everyoneHearsOneStory(@ForAll @IntRange(max = 40) int callsUntilFault, @ForAll("histories") List<Step> steps)
            throws IOException {
        try (Crowd crowd = new Crowd()) {
            TransactionHistory history = new TransactionHistory(crowd, callsUntilFault);
            history.play(steps);
            Goals.tally(TransactionHistory.Goal.class, history.goals);
        }
    }
}
