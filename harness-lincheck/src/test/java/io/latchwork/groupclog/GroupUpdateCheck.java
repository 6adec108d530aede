package io.latchwork.groupclog;

import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import org.junit.jupiter.api.Test;

public class GroupUpdateCheck {
    public static class OnMonitors extends GroupUpdateOperations {
        public OnMonitors() {
            super(new MonitorParker());
        }
    }

    /** There is no stress run, because on real threads updates this short almost never form a group. */
    @Test
    void updatesModelChecked() {
        new Linearizability(OnMonitors.class, GroupUpdateSpec.class, "total")
                .scenarios("add:1 add:2 | add:4 add:8", "total | add:1 | addAndThrow:2", "add:1 | add:2 | add:4")
                .plusRandom(1)
                .modelCheck(600);
    }
}
