package io.latchwork.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.PageStore;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.transactions.Transactions;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.util.List;
import org.junit.jupiter.api.Test;

class FreezingTest {
    @Test
    void frozenRowsOutliveTheirXids() throws Exception {
        CommitLog statuses = CommitLog.builder().open(PageStore.inMemory());
        Transactions<String> transactions = Transactions.start(
                LockManager.<String>builder().build(),
                GroupCommit.builder(upTo -> upTo).build(),
                statuses,
                0);
        Freezing table = new Freezing();
        try (Client<String> client = transactions.connect("test")) {
            try (Transaction<String> committed = client.begin()) {
                table.insert("kept", committed);
                committed.commit(xid -> xid);
            }
            try (Transaction<String> aborted = client.begin()) {
                table.insert("dropped", aborted);
            }
            table.freezeAndTruncate(transactions, client, statuses);
            assertEquals(3, statuses.oldestXid());
            try (Transaction<String> reader = client.begin()) {
                assertEquals(List.of("kept"), table.visibleTo(reader, reader.snapshot()));
            }
        }
    }
}
