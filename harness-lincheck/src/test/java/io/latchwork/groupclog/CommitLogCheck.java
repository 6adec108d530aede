package io.latchwork.groupclog;

import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

public class CommitLogCheck {
    public static class OnMonitors extends CommitLogOperations {
        public OnMonitors() throws IOException {
            super(new MonitorParker());
        }
    }

    @Test
    @Tag("deep")
    void statusesModelChecked() {
        new Linearizability(OnMonitors.class, CommitLogSpec.class, "status:5 status:1 status:2")
                .scenarios(
                        "commit:1 status:1 | truncateBefore:4",
                        "commit:1 commit:2 | checkpoint status:5",
                        "commitTree:1:2:5 | didCommit:1 didCommit:5",
                        "commitTree:1:2:5 | didCommit:2 didCommit:1",
                        "commit:1 | abort:1 | abort:5 status:1")
                .modelCheck(250);
    }
}
