package io.latchwork.groupclog;

import static io.latchwork.model.DiskClients.crashing;

import org.junit.jupiter.api.Test;

class StoreOrderCheck {
    /** Up to 30 runs share the header's sector, and so cannot be lost without it. */
    @Test
    void aLongListIsDurableBeforeItsHeader() {
        crashing(HorizonWriter.class, "open write:31").complete();
    }

    /** A missing monitor is a data race even if one call ends before the other begins, so no preemption is needed. */
    @Test
    void whatAStoreKnowsIsReadUnderItsMonitor() {
        crashing(
                        StoreClients.class,
                        "memory write:11 > write:21 | read:30",
                        "open write:01 > write:11 | read:01",
                        "open write:02 sync > write:01 | sync")
                .bounded(0);
    }

    /** A commit log never takes a status back, but whoever uses a store alone may. */
    @Test
    void aStatusIsTakenBackBesideOtherCalls() {
        crashing(
                        StoreClients.class,
                        "open write:02 > write:01 | sync > sync durable:01",
                        "open write:02 close open > write:01 | sync",
                        "open write:322 sync > write:321 | discard:32")
                .bounded(1);
    }
}
