package io.latchwork.canary;

import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import io.latchwork.lwlock.GuardedCounterSpec;
import org.junit.jupiter.api.Test;

/** Each of these must fail, and is a way in which Lincheck can be set up so that it does not. */
public class CanaryCheck {
    public static class Broken {
        private final MonitorParker parker = new MonitorParker();
        private volatile boolean released;
        private volatile int count;

        public int increment() {
            int found = count;
            count = found + 1;
            return found;
        }

        public int read() {
            return count;
        }

        public int readAfterTimeout() {
            throw new AssertionError("Lincheck takes an exception for a result");
        }

        public int incrementWhenFree() {
            while (!released) {
                parker.park(this);
            }
            return increment();
        }

        public int incrementAndDowngrade() {
            count = 1;
            released = true; // and no unpark
            return 1;
        }
    }

    private static Linearizability of(String scenario) {
        return new Linearizability(Broken.class, GuardedCounterSpec.class, "read").scenarios(scenario);
    }

    @Test
    void racyCounterModelChecked() {
        of("increment | increment").modelCheck(1000);
    }

    @Test
    void racyCounterStressed() {
        of("increment increment increment | increment increment increment").stress(2_000_000);
    }

    @Test
    void missingUnpark() {
        of("incrementWhenFree | incrementAndDowngrade").modelCheck(1000);
    }

    @Test
    void operationThatAlwaysThrows() {
        of("readAfterTimeout | read").modelCheck(10);
    }
}
