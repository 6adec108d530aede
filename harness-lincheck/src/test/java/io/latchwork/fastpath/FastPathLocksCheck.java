package io.latchwork.fastpath;

import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

public class FastPathLocksCheck {
    public static class OnMonitors extends FastPathOperations {
        public OnMonitors() {
            super(new MonitorParker());
        }
    }

    private static Linearizability tries(Class<? extends FastPathOperations> operations) {
        return new Linearizability(operations, TryLockSpec.class, "holders")
                .scenarios(
                        "tryLock:0:0:3 | tryLock:1:0:5",
                        "tryLock:0:0:1 tryLock:0:0:3 unlock:0:0:3 | tryLock:1:0:5 tryLock:1:0:8",
                        "tryLock:0:0:3 unlock:0:0:3 tryLock:0:1:3 | tryLock:1:0:5 | tryLock:2:0:5",
                        "tryLock:0:0:1 reconnect:0 tryLock:0:0:1 | tryLock:1:0:8");
    }

    @Test
    @Tag("deep")
    void triesModelChecked() {
        tries(OnMonitors.class).modelCheck(200);
    }

    @Test
    void triesStressed() {
        tries(FastPathOperations.class).stress(6000);
    }
}
