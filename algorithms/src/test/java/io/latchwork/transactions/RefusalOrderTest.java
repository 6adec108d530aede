package io.latchwork.transactions;

import static io.latchwork.LockMode.SHARE;
import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.transactions.Transactions.Client;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A shutdown does not hide a graver reason for refusing a client. */
class RefusalOrderTest extends InMemory {
    @Test
    void aStopIsStillReportedWithItsCause() throws Exception {
        Client<String> client = system.connect("client");
        Throwable cause = stop();
        assertTrue(system.tryShutdown(Duration.ZERO));
        assertSame(cause, assertThrows(IOException.class, client::begin).getCause());
        for (Executable call : callsOutsideATransaction(client)) {
            assertSame(cause, assertThrows(IOException.class, call).getCause());
        }
    }

    @Test
    void aClosedDirectoryIsNamed(@TempDir Path directory) throws Exception {
        Client<String> client;
        try (DurableTransactions<String> durable = Durables.open(directory)) {
            client = durable.connect("client");
        }
        for (Executable call : callsOutsideATransaction(client)) {
            assertRefused(IllegalStateException.class, "directory of these transactions is closed", call);
        }
    }

    private static List<Executable> callsOutsideATransaction(Client<String> client) {
        return List.of(
                () -> client.lock("row", SHARE),
                () -> client.tryLock("row", SHARE),
                () -> client.tryLock("row", SHARE, LONG),
                () -> client.awaitConflicting("row", SHARE),
                client::awaitOlderTransactions);
    }
}
