package io.latchwork.waituntilfree;

import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

public class WaitUntilFreeCheck {
    public static class OnMonitors extends WaitUntilFreeOperations {
        public OnMonitors() {
            super(new MonitorParker());
        }
    }

    private static Linearizability calls(Class<? extends WaitUntilFreeOperations> operations) {
        return new Linearizability(operations, WaitUntilFreeSpec.class, "level ensure:4")
                .scenarios(
                        "ensure:1 | ensure:1",
                        "ensure:1 ensure:3 | ensure:2 level",
                        "ensureByFailingJob:2 | ensure:1 ensure:2",
                        "ensure:1 | ensureAfterTimeout:2 | ensure:2")
                .plusRandom(2);
    }

    @Test
    @Tag("deep")
    void callsModelChecked() {
        calls(OnMonitors.class).modelCheck(1000);
    }

    @Test
    void callsStressed() {
        calls(WaitUntilFreeOperations.class).stress(8000);
    }
}
