package io.latchwork.examples;

import io.latchwork.DeadlockException;
import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.procarray.Snapshot;
import io.latchwork.transactions.Transactions;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** A set of rows, each marked with the xid that inserted it, whose commit log can be truncated. */
final class Freezing {
    /** The mark of a row that everyone sees. No transaction has this xid. */
    private static final long FROZEN = 0;

    private final ConcurrentMap<String, Long> rows = new ConcurrentHashMap<>();

    void insert(String row, Transaction<?> writer) {
        rows.put(row, writer.xid());
    }

    List<String> visibleTo(Transaction<?> reader, Snapshot snapshot) throws IOException {
        List<String> visible = new ArrayList<>();
        for (Map.Entry<String, Long> row : rows.entrySet()) {
            long xid = row.getValue();
            if (xid == FROZEN || reader.isVisible(xid, snapshot)) {
                visible.add(row.getKey());
            }
        }
        return visible;
    }

    void freezeAndTruncate(Transactions<?> transactions, Client<?> client, CommitLog statuses)
            throws IOException, DeadlockException, InterruptedException {
        long horizon = transactions.oldestNeededXid();
        for (Map.Entry<String, Long> row : rows.entrySet()) {
            long xid = row.getValue();
            if (xid != FROZEN && xid < horizon) {
                if (transactions.status(xid) == XidStatus.COMMITTED) {
                    rows.replace(row.getKey(), xid, FROZEN);
                } else {
                    rows.remove(row.getKey(), xid);
                }
            }
        }
        // If the rows are stored, make these changes durable here.
        client.awaitOlderTransactions(); // a reader may have read a mark before it was frozen
        statuses.truncateBefore(horizon);
    }
}
