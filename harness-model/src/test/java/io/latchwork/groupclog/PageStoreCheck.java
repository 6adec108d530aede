package io.latchwork.groupclog;

import static io.latchwork.model.DiskClients.crashing;
import static io.latchwork.model.DiskClients.failing;

import org.junit.jupiter.api.Test;

class PageStoreCheck {
    @Test
    void aHorizonFileIsOldOrNewAfterEveryFaultAndCrash() {
        failing(HorizonWriter.class, "open write:1 write:0 look", "open:1 write:0 write:1 write:1 write:1 look")
                .goals("write failed; write")
                .complete();
    }

    @Test
    void aStoreUsedAloneNeverListsMoreThanIsDurable() {
        failing(StoreClients.class, "open write:02 sync retry-write:01 close")
                .goals("retried write")
                .complete();
        crashing(StoreClients.class, "die-in-first-open open horizon:1", "open horizon:1")
                .complete();
    }

    @Test
    void pagesAreReadAndWrittenBesideOtherCalls() {
        crashing(
                        StoreClients.class,
                        "open > write:01 | write:11 > sync durable:01 durable:11",
                        "open write:01 > write:02 | sync > sync durable:02",
                        "open write:01 sync write:02 close open > read:02 | sync > sync durable:02",
                        "open write:02 sync > write:01 | horizon:1",
                        "memory write:11 > write:21 | read:11 last:1 discard:1")
                .bounded(1);
    }

    @Test
    void readersOpenAndCloseAtOnce() {
        crashing(StoreClients.class, "open close > visit | visit > open").bounded(1);
    }
}
