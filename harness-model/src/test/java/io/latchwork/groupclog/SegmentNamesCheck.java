package io.latchwork.groupclog;

import static io.latchwork.model.DiskClients.crashing;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Page 32 is the first of the second segment, and xid 1024 is its first. */
class SegmentNamesCheck {
    /** The file is left by a discard, in this run or an earlier one, or by a run that never synced. */
    @Test
    void aSyncSavesTheNameOfASegmentWhoeverMadeIt() {
        crashing(
                        StoreClients.class,
                        "open horizon:1024 discard:32 sync write:321 sync durable:321",
                        "open horizon:1024 discard:32 close open write:321 sync durable:321",
                        "open write:01 close open sync durable:01")
                .complete();
    }

    @Test
    void aDirectoryThatTheUserHasJustMadeOutlivesAPowerFailure() {
        crashing(StoreClients.class, "mkdir open write:01 sync durable:01").complete();
    }

    @Test
    void segmentsAreMadeInEveryOrder() {
        String[] scripts = Stream.of("0 32 64", "0 64 32", "32 0 64", "32 64 0", "64 0 32", "64 32 0")
                .map(pages -> "open " + pages.replaceAll("(?<page>\\d+)", "write:${page}1 sync durable:${page}1"))
                .toArray(String[]::new);
        crashing(StoreClients.class, scripts).complete();
    }
}
