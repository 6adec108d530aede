package io.latchwork.canary;

import io.latchwork.model.Clients;
import io.latchwork.model.Model;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** Each of these must fail: one for each thing that a pass of this harness vouches for. */
class CanaryCheck {
    public static final class Broken extends Clients {
        private final AtomicBoolean ready = new AtomicBoolean();
        private final AtomicInteger count = new AtomicInteger();
        private int message;

        public Broken(String... arguments) {
            super(arguments[0]);
        }

        @Override
        protected String perform(String operation) {
            switch (operation) {
                case "publish" -> {
                    message = 1;
                    ready.setOpaque(true);
                }
                case "receive" -> require(!ready.getAcquire() || message == 1, "the message is not there");
                case "open" -> ready.set(true); // and no unpark
                case "pass" -> {
                    while (!ready.get()) {
                        LockSupport.park();
                    }
                }
                case "increment" -> count.set(count.get() + 1);
                default -> throw new IllegalArgumentException(operation);
            }
            return "";
        }

        @Override
        protected String atRest() {
            require(count.get() != 1, "an increment was lost");
            return "";
        }
    }

    @Test
    void releaseWeakenedToOpaque() {
        Model.of(Broken.class).scripts("publish | receive").complete();
    }

    @Test
    void missingUnpark() {
        Model.of(Broken.class).scripts("open | pass").complete();
    }

    @Test
    void lostUpdateWithinOnePreemption() {
        Model.of(Broken.class).scripts("increment | increment").bounded(1);
    }

    @Test
    void goalThatNothingReaches() {
        Model.of(Broken.class).scripts("open | open").goals("closed").complete();
    }
}
