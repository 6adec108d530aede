package io.latchwork.readmostly;

import io.latchwork.model.Model;
import org.junit.jupiter.api.Test;

class TwoReadersCheck {
    /** With one slot that is taken both readers use the ledger. With two free ones both update the list. */
    @Test
    void twoReadersShareTheLedgerAndTheList() {
        Model.of(ReadMostlyClients.class)
                .scripts("read unlock | read", "read try-write | read")
                .with("slots", "1", "2")
                .with("spins", "0")
                .goals("from the ledger; unlocked; read nothing from the ledger", "writer gave up")
                .bounded(2);
    }
}
