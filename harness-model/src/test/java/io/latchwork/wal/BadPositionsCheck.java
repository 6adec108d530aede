package io.latchwork.wal;

import static io.latchwork.model.DiskClients.crashing;

import org.junit.jupiter.api.Test;

class BadPositionsCheck {
    @Test
    void aSearchForARecordThatIsNotThereEnds() {
        crashing(Misreaders.class, "write:16 seek:1", "write:8 seek:1")
                .goals("inside the one from 0 to 16", "too short, so position 8")
                .complete();
    }
}
