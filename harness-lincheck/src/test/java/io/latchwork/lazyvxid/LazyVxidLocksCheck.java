package io.latchwork.lazyvxid;

import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

public class LazyVxidLocksCheck {
    public static class OnMonitors extends LazyVxidOperations {
        public OnMonitors() {
            super(new MonitorParker());
        }
    }

    private static Linearizability waits(Class<? extends LazyVxidOperations> operations) {
        return new Linearizability(operations, LatchSpec.class, "hasEnded entriesLeft")
                .scenarios(
                        "end | awaitBriefly:1 hasEnded",
                        "endByReconnecting | awaitBriefly:1 hasEnded",
                        "endAndBegin | await:1 hasEnded | awaitBriefly:2",
                        "lockSomethingElse:0 end | await:1 | lockSomethingElse:2 await:2");
    }

    @Test
    @Tag("deep")
    void waitsModelChecked() {
        waits(OnMonitors.class).modelCheck(150);
    }

    @Test
    void waitsStressed() {
        waits(LazyVxidOperations.class).stress(6000);
    }
}
