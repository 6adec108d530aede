package io.latchwork.transactions;

import static io.latchwork.model.DiskClients.crashing;
import static io.latchwork.model.DiskClients.failing;

import io.latchwork.kit.Settings;
import org.junit.jupiter.api.Test;

class DurabilityCheck {
    @Test
    void commitsSurviveEveryCrash() {
        crashing(
                        Bankers.class,
                        "open > commit:1 | commit:2",
                        "open > commit:1 | ask:1 evict",
                        "open abort:2 > commit:1 | checkpoint:1",
                        "open > commit:1 | close")
                .goals("told COMMITTED", "told IN_PROGRESS", "UNKNOWN; close")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void commitsSurviveEveryFaultAndCrash() {
        failing(Bankers.class, "open commit:1 ask:1 commit:2 checkpoint:1 close")
                .goals("UNKNOWN; told IN_PROGRESS; ABORTED", "COMMITTED; checkpoint failed")
                .complete();
    }
}
