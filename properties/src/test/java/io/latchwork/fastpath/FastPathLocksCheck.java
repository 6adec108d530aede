package io.latchwork.fastpath;

import io.latchwork.LockMode;
import io.latchwork.fastpath.SlotHistory.Step;
import io.latchwork.fastpath.SlotHistory.Trouble;
import io.latchwork.properties.Goals;
import io.latchwork.properties.Sampled;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;
import net.jqwik.api.constraints.IntRange;

class FastPathLocksCheck {
    @Provide
    Arbitrary<List<Step>> histories() {
        // Few modes are common, so that a step often finds its mode held and unlocks it.
        Arbitrary<LockMode> modes = Arbitraries.frequencyOf(
                Tuple.of(4, Arbitraries.of(LockMode.ACCESS_SHARE, LockMode.ROW_EXCLUSIVE, LockMode.SHARE)),
                Tuple.of(1, Arbitraries.of(LockMode.class)));
        Arbitrary<Trouble> troubles = Arbitraries.oneOf(Arbitraries.just(Trouble.NONE), Arbitraries.of(Trouble.class));
        return Combinators.combine(Arbitraries.of(0, 1, 2), Arbitraries.of(0, 1, 2, 3), modes, troubles)
                .as(Step::new)
                .list()
                .ofMaxSize(100)
                .withSizeDistribution(RandomDistribution.uniform());
    }

    @Property
    @Sampled(tries = 1500, of = "histories of up to 100 steps, with 1 to 3 slots, shared counters and failing requests")
    void isNotObservable(
            @ForAll @IntRange(min = 1, max = 3) int slots,
            @ForAll @IntRange(min = 1, max = 4) int counters,
            @ForAll("histories") List<Step> steps) {
        SlotHistory history = new SlotHistory(slots, counters);
        steps.forEach(history::apply);
        Goals.tally(SlotHistory.Goal.class, history.goals);
    }
}
