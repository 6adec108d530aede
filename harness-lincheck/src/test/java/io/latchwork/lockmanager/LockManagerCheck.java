package io.latchwork.lockmanager;

import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

public class LockManagerCheck {
    public static class OnMonitors extends LockManagerOperations {
        public OnMonitors() {
            super(new MonitorParker());
        }
    }

    private static Linearizability transfers(Class<? extends LockManagerOperations> operations) {
        return new Linearizability(operations, TransfersSpec.class, "read:0 locksLeft")
                .scenarios(
                        "transfer:0:0 | transferAfterTimeout:1:0",
                        "transfer:0:0 | transfer:1:1",
                        "transferByUpgrade:0:0 | transferByUpgrade:1:0",
                        "transfer:0:1 | read:1 | transferAfterTimeout:2:0");
    }

    @Test
    @Tag("deep")
    void transfersModelChecked() {
        transfers(OnMonitors.class).modelCheck(100);
    }

    @Test
    void transfersStressed() {
        transfers(LockManagerOperations.class).stress(5000);
    }
}
