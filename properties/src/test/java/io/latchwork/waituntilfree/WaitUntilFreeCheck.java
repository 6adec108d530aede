package io.latchwork.waituntilfree;

import io.latchwork.properties.Goals;
import io.latchwork.properties.Sampled;
import io.latchwork.properties.Step;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class WaitUntilFreeCheck {
    @Provide
    Arbitrary<List<Step>> histories() {
        return Step.histories();
    }

    @Property
    @Sampled(tries = 2000, of = "histories of up to 60 calls, failing jobs, timeouts and interrupts")
    void followsItsSpecification(@ForAll boolean failureIsFinal, @ForAll("histories") List<Step> steps) {
        try (JobHistory history = new JobHistory(failureIsFinal)) {
            steps.forEach(history::apply);
            history.drain();
            Goals.tally(JobHistory.Goal.class, history.goals);
        }
    }
}
