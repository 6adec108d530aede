package io.latchwork.canary;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.internal.Patience;
import io.latchwork.internal.Waiter;
import io.latchwork.properties.Sampled;
import io.latchwork.properties.Stage;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Must fail. */
class CanaryCheck {
    private static final class Sleeper extends Waiter<Sleeper> {}

    @Property
    @Sampled(tries = 100, of = "waits")
    void forgottenSignal(@ForAll boolean forget) {
        try (Stage stage = new Stage()) {
            Sleeper[] sleeper = new Sleeper[1];
            Stage.Actor actor = stage.start(() -> {
                sleeper[0] = new Sleeper();
                return sleeper[0].await(stage, this, Patience.FOREVER);
            });
            if (!forget) {
                sleeper[0].signal(stage);
            }
            actor.proceed();
            assertEquals(Stage.Phase.FINISHED, actor.phase());
        }
    }
}
