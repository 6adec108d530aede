package io.latchwork.lazyvxid;

import io.latchwork.properties.Goals;
import io.latchwork.properties.Sampled;
import io.latchwork.properties.Step;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class LazyVxidLocksCheck {
    @Provide
    Arbitrary<List<Step>> histories() {
        return Step.histories();
    }

    @Property
    @Sampled(
            tries = 1500,
            of = "histories of up to 60 steps by an owner and 3 waiters, paused at each use of the table")
    void isAOneWayLatch(@ForAll("histories") List<Step> steps) {
        try (VxidHistory history = new VxidHistory()) {
            steps.forEach(history::apply);
            history.drain();
            Goals.tally(VxidHistory.Goal.class, history.goals);
        }
    }
}
