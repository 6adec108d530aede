package io.latchwork.transactions;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.PageStore;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.internal.Parker;
import io.latchwork.internal.Stopwatch;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.procarray.ProcArray;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;

/** Transactions with no files, whose waiters check for a deadlock at once. */
abstract class InMemory {
    static final Duration LONG = Duration.ofHours(1);
    static final Duration SHORT = Duration.ofMillis(2);

    final LockManager<String> locks = LockManager.<String>builder()
            .maxBackends(64)
            .deadlockTimeout(Duration.ZERO)
            .build();
    final CommitLog statuses;
    final Transactions<String> system;

    InMemory() {
        try {
            statuses = CommitLog.builder().open(PageStore.inMemory());
            system = Transactions.start(locks, GroupCommit.builder(upTo -> upTo).build(), statuses, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Transaction<String> begin(String client) throws IOException {
        return system.connect(client).begin();
    }

    static void commit(Transaction<?> transaction) throws IOException {
        transaction.subxids();
        transaction.commit(xid -> xid);
    }

    /** Commits a transaction, so that later snapshots are newer than earlier ones, and returns its xid. */
    long write() throws IOException {
        try (Transactions.Client<String> client = system.connect("writer");
                Transaction<String> writer = client.begin()) {
            long xid = writer.xid();
            commit(writer);
            return xid;
        }
    }

    /** Stops everything by a commit with an unknown outcome, and returns the cause. */
    Throwable stop() throws IOException {
        Transaction<String> failing = begin("failing");
        failing.xid();
        return assertThrows(CommitFailedException.class, () -> failing.commit(xid -> -1))
                .getCause();
    }

    /** Returns transactions to use in place of {@link #system}. */
    Transactions<String> timedBy(Parker clock) {
        GroupCommit log = GroupCommit.builder(upTo -> upTo).build();
        return new Transactions<>(locks, log, statuses, new ProcArray(8, 1), new Stopwatch(clock));
    }

    List<String> held() {
        return locks.status().stream()
                .map(row -> row.key() + " " + row.mode())
                .sorted()
                .toList();
    }
}
