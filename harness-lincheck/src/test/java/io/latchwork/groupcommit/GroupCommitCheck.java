package io.latchwork.groupcommit;

import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

public class GroupCommitCheck {
    public static class OnMonitors extends GroupCommitOperations {
        public OnMonitors() {
            super(new MonitorParker());
        }
    }

    private static Linearizability commits(Class<? extends GroupCommitOperations> operations) {
        return new Linearizability(operations, GroupCommitSpec.class, "durablePosition awaitDurable:3")
                .scenarios(
                        "awaitDurable:4 | awaitDurable:1 durablePosition",
                        "awaitDurable:1 awaitDurable:3 | awaitDurable:2 awaitDurable:3",
                        "awaitDurable:1 | awaitDurableAfterTimeout:2 | awaitDurable:3",
                        "awaitDurable:1 | awaitDurable:2 | awaitDurable:4")
                .plusRandom(2);
    }

    @Test
    @Tag("deep")
    void commitsModelChecked() {
        commits(OnMonitors.class).modelCheck(1000);
    }

    @Test
    void commitsStressed() {
        commits(GroupCommitOperations.class).stress(8000);
    }
}
