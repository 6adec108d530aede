package io.latchwork.procarray;

import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import org.junit.jupiter.api.Test;

/** An operation's argument is its member, which belongs to one thread. So there are no random scenarios. */
public class ProcArrayCheck {
    public static class OnMonitors extends ProcArrayOperations {
        public OnMonitors() {
            super(new MonitorParker());
        }
    }

    @Test
    void snapshotsModelChecked() {
        new Linearizability(OnMonitors.class, ProcArraySpec.class, "oldestNeededXid snapshot:0")
                .scenarios(
                        "xid:0 | xid:1 end:1 snapshot:1",
                        "xid:0 end:0 isRunning:1 | snapshot:1 end:1 snapshot:1",
                        "xid:0 rejoin:0 snapshot:0 | xid:2 newSubxid:2 snapshot:2",
                        "xid:0 end:0 snapshot:0 | xid:1 end:1 snapshot:1 | snapshot:2")
                .modelCheck(400);
    }
}
