package io.latchwork.transactions;

import static io.latchwork.testing.Refusals.assertRefused;
import static io.latchwork.transactions.Durables.begin;
import static io.latchwork.transactions.Durables.checkpoint;
import static io.latchwork.transactions.Durables.commit;
import static io.latchwork.transactions.Durables.open;
import static io.latchwork.transactions.Durables.small;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupclog.XidStatus;
import io.latchwork.procarray.Snapshot;
import io.latchwork.transactions.HookedPages.Call;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TruncationTest {
    @TempDir
    Path directory;

    @Test
    void truncationIsPutOffForThoseWhoMayHaveReadAnXid() throws IOException {
        try (DurableTransactions<String> durable = open(directory)) {
            long xid = commit(durable, "a");
            Transaction<String> reader = begin(durable);
            Snapshot snapshot = reader.snapshot();
            PinnedSnapshot pin = reader.pin(snapshot);
            durable.checkpoint(checkpoint -> checkpoint.frozenBefore(xid + 1));
            assertTrue(reader.isVisible(xid, snapshot));
            reader.close();
            begin(durable); // it began after the freezing, and so holds nothing up
            checkpoint(durable);
            assertTrue(pin.isVisible(xid));
            pin.close();
            checkpoint(durable);
            assertRefused(
                    IllegalArgumentException.class,
                    "truncated",
                    () -> durable.transactions().status(xid));
        }
    }

    @Test
    void withNobodyReadingItTruncatesAtOnce() throws IOException {
        try (DurableTransactions<String> durable = open(directory)) {
            commit(durable, "a");
            commit(durable, "b");
            durable.checkpoint(checkpoint -> checkpoint.frozenBefore(2));
            assertRefused(
                    IllegalArgumentException.class,
                    "truncated",
                    () -> durable.transactions().status(1));
            assertEquals(XidStatus.COMMITTED, durable.transactions().status(2));
        }
    }

    /** There is always a reader, and each lasts for two checkpoints. */
    @Test
    void aBusySystemIsTruncatedTooButNeverBeneathAReader() throws IOException {
        try (DurableTransactions<String> durable = open(directory)) {
            Transaction<String> older = begin(durable);
            long neededByTheOlder = 0;
            long frozen = 0;
            for (int round = 0; round < 6; round++) {
                Transaction<String> newer = begin(durable);
                long neededByTheNewer = frozen;
                frozen = commit(durable, "a") + 1;
                freeze(durable, frozen);
                long oldest = oldestKept(durable);
                assertTrue(oldest <= neededByTheOlder, "NoLateQuestion");
                assertTrue(oldest >= frozen - 3, "the truncation has fallen behind");
                older.close();
                older = newer;
                neededByTheOlder = neededByTheNewer;
            }
        }
    }

    @Test
    void onlyThoseWhoWereOpenAtTheFreezingPutItOff() throws IOException {
        try (DurableTransactions<String> durable = open(directory)) {
            Client<String> client = durable.connect("reader");
            Transaction<String> reader = client.begin();
            commit(durable, "a");
            checkpoint(durable);
            freeze(durable, 2);
            assertEquals(0, oldestKept(durable));
            assertTrue(reader.cancel()); // its thread may not have noticed yet
            checkpoint(durable);
            assertEquals(0, oldestKept(durable));
            reader.close();
            client.begin();
            checkpoint(durable);
            assertEquals(2, oldestKept(durable));
        }
    }

    @Test
    void theHighestXidThatWasFrozenCounts() throws IOException {
        try (DurableTransactions<String> durable = open(directory)) {
            commit(durable, "a");
            commit(durable, "b");
            durable.checkpoint(checkpoint -> {
                checkpoint.frozenBefore(1);
                checkpoint.frozenBefore(3);
                checkpoint.frozenBefore(0);
            });
            assertEquals(3, oldestKept(durable));
        }
    }

    @Test
    void oneThatFailsHoldsUpNoLogAndIsRepeatedByTheNextCheckpoint() throws IOException {
        HookedPages pages = new HookedPages();
        try (DurableTransactions<String> durable = pages.beneath(small()).open(directory, 0, (xid, record) -> {})) {
            commit(durable, "a");
            IOException failure = pages.failAt(Call.SAVE_HORIZON);
            assertSame(failure, assertThrows(IOException.class, () -> freeze(durable, 2)));
            assertRefused(IllegalArgumentException.class, "discarded", () -> durable.cursor(0));
            assertEquals(XidStatus.COMMITTED, durable.transactions().status(1));
            pages.recover();
            checkpoint(durable);
            assertEquals(2, oldestKept(durable));
        }
    }

    private static void freeze(DurableTransactions<String> durable, long xid) throws IOException {
        durable.checkpoint(checkpoint -> checkpoint.frozenBefore(xid));
    }

    private static long oldestKept(DurableTransactions<String> durable) {
        return durable.transactions().statuses.oldestXid();
    }
}
