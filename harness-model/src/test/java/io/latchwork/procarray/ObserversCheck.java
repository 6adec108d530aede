package io.latchwork.procarray;

import io.latchwork.model.Model;
import org.junit.jupiter.api.Test;

class ObserversCheck {
    @Test
    void questionsAboutTheArrayRaceWithNothing() {
        Model.of(Observers.class)
                .scripts("count | connect", "horizon | abort", "assign | leave")
                .options(checker -> checker.clockJumps(0).spuriousWakeUps(0))
                .goals("2 members", "3 members")
                .bounded(1);
    }
}
