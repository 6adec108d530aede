package io.latchwork.groupcommit;

import io.latchwork.groupcommit.CommitHistory.Goal;
import io.latchwork.groupcommit.CommitHistory.Policy;
import io.latchwork.properties.Goals;
import io.latchwork.properties.Sampled;
import io.latchwork.properties.Step;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;

class GroupCommitCheck {
    @Provide
    Arbitrary<List<Step>> histories() {
        return Step.histories();
    }

    @Property
    @Sampled(tries = 2000, of = "histories of up to 60 commits, short and failed flushes, timeouts and interrupts")
    void followsItsSpecification(
            @ForAll Policy policy,
            @ForAll @LongRange(max = Long.MAX_VALUE - 1000) long recovered,
            @ForAll("histories") List<Step> steps) {
        try (CommitHistory history = new CommitHistory(policy, recovered)) {
            steps.forEach(history::apply);
            history.drain();
            Goals.tally(Goal.class, history.goals);
        }
    }
}
