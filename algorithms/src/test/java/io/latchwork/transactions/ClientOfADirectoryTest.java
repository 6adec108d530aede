package io.latchwork.transactions;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import io.latchwork.wal.GatedDevice;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What clients see of a close of their directory, and of a commit that is in flight. */
class ClientOfADirectoryTest {
    @TempDir
    Path directory;

    @Test
    void aCloseEndsTheWaitOfAShutdownAndOfAnIdleClient() throws Exception {
        DurableTransactions<String> durable = Durables.open(directory);
        Client<String> idle = durable.connect("idle");
        Transaction<String> open = Durables.begin(durable);
        open.lock("table", EXCLUSIVE);
        Background<?> waiter = Background.run(() -> idle.lock("table", SHARE)).asleep();
        Background<?> shutdown =
                Background.run(durable.transactions()::shutdown).asleep();
        durable.close();
        for (Background<?> each : List.of(waiter, shutdown)) {
            assertEquals(DataDirectory.closed().toString(), each.thrown().toString());
        }
        assertThrows(TransactionCancelledException.class, () -> open.tryLock("other", SHARE));
        assertRefused(IllegalStateException.class, "is closed", () -> idle.tryAwaitOlderTransactions(Duration.ZERO));
        open.close();
        assertTrue(durable.transactions().tryShutdown(Duration.ZERO));
    }

    @Test
    void closingAClientWaitsForItsCommitInFlight() throws Exception {
        GatedDevice device = new GatedDevice();
        try (DurableTransactions<String> durable = Durables.open(directory, device)) {
            Client<String> client = durable.connect("writer");
            CompletableFuture<Long> commit = client.begin().commitWhenDurable(new byte[0]);
            Background<?> closer;
            try {
                closer = Background.run(client::close).asleep();
            } finally {
                device.allowAll();
            }
            closer.result();
            assertEquals(COMMITTED, durable.transactions().status(commit.get()));
        }
    }

    @Test
    void anotherThreadCannotLogATransactionThatWaits() throws Exception {
        try (DurableTransactions<String> durable = Durables.open(directory)) {
            Transaction<String> holder = Durables.begin(durable);
            Transaction<String> waiting = Durables.begin(durable);
            holder.lock("table", EXCLUSIVE);
            Background<?> owner =
                    Background.run(() -> waiting.lock("table", SHARE)).asleep();
            assertRefused(IllegalStateException.class, "one call at a time", () -> waiting.commitDurably(new byte[0]));
            assertEquals(0, durable.transactions().statistics().commits());
            holder.close();
            owner.result();
            assertEquals(COMMITTED, durable.transactions().status(waiting.commitDurably(new byte[0])));
        }
    }
}
