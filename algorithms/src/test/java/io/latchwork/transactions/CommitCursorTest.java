package io.latchwork.transactions;

import static io.latchwork.testing.Refusals.assertRefused;
import static io.latchwork.transactions.Durables.begin;
import static io.latchwork.transactions.Durables.bytes;
import static io.latchwork.transactions.Durables.checkpoint;
import static io.latchwork.transactions.Durables.commit;
import static io.latchwork.transactions.Durables.open;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background;
import io.latchwork.transactions.Transactions.Transaction;
import io.latchwork.wal.GatedDevice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitCursorTest {
    @TempDir
    Path directory;

    @Test
    void itReadsACommitOnlyOnceThatIsDurable() throws Exception {
        GatedDevice device = new GatedDevice();
        try (DurableTransactions<String> durable = open(directory, device);
                CommitCursor cursor = durable.cursor(0)) {
            Transaction<String> transaction = begin(durable);
            transaction.savepoint();
            transaction.xid();
            long xid = transaction.commitAsynchronously(bytes("tree"));
            device.awaitSync();
            try {
                assertThrows(TimeoutException.class, () -> cursor.next(Duration.ZERO));
                assertRefused(IllegalStateException.class, "not read a commit", cursor::xid);
            } finally {
                device.allowAll();
            }
            assertArrayEquals(bytes("tree"), cursor.next());
            assertEquals(xid, cursor.xid());
        }
    }

    @Test
    void itOutlastsCheckpointsAndEndsWithTheDirectory() throws Exception {
        String large = "x".repeat(4 * Durables.SEGMENT);
        CommitCursor cursor;
        Background<?> waiting;
        try (DurableTransactions<String> durable = open(directory)) {
            commit(durable, "saved");
            long first = checkpoint(durable);
            cursor = durable.cursor(first);
            commit(durable, large);
            long second = checkpoint(durable);
            assertRefused(IllegalArgumentException.class, "discarded", () -> durable.cursor(first));
            assertArrayEquals(bytes(large), cursor.next());
            assertEquals(second, cursor.position());
            waiting = Background.waiting(cursor::next);
        }
        assertInstanceOf(IllegalStateException.class, waiting.thrown());
    }

    @Test
    void aNewCursorGoesOnFromWhereAnotherHasGot() throws Exception {
        try (DurableTransactions<String> durable = open(directory)) {
            long position = 0;
            for (int length : new int[] {0, 1, 3 * Durables.SEGMENT, 7}) {
                byte[] record = bytes("x".repeat(length));
                long xid = begin(durable).commitDurably(record);
                try (CommitCursor cursor = durable.cursor(position)) {
                    assertEquals(position, cursor.position());
                    assertArrayEquals(record, cursor.next(Duration.ZERO));
                    assertEquals(xid, cursor.xid());
                    assertThrows(TimeoutException.class, () -> cursor.next(Duration.ZERO));
                    position = cursor.position();
                    assertEquals("CommitCursor[LogCursor[at " + position + "]]", cursor.toString());
                }
            }
            assertEquals(position, checkpoint(durable));
        }
    }

    @Test
    void onceItIsClosedTheNextCheckpointFreesItsLog() throws Exception {
        Path segment = directory.resolve("wal/0000000000000000.wal");
        try (DurableTransactions<String> durable = open(directory)) {
            CommitCursor cursor = durable.cursor(0);
            commit(durable, "x".repeat(2 * Durables.SEGMENT));
            checkpoint(durable);
            assertTrue(Files.exists(segment));
            cursor.close();
            cursor.close();
            assertRefused(IllegalStateException.class, "closed", cursor::next);
            checkpoint(durable);
            assertFalse(Files.exists(segment));
        }
    }

    @Test
    void aForeignRecordIsNeverSkipped() throws Exception {
        try (DurableTransactions<String> durable = open(directory);
                CommitCursor cursor = durable.cursor(0)) {
            long xid = commit(durable, "a");
            long end = durable.transactions().commits.directory().log.append(bytes("foreign"));
            commit(durable, "b");
            assertArrayEquals(bytes("a"), cursor.next());
            long position = cursor.position();
            String cause = "position " + end + " is not a commit";
            assertRefused(IOException.class, cause, cursor::next);
            assertRefused(IOException.class, cause, () -> cursor.next(Duration.ZERO));
            assertRefused(IOException.class, cause, cursor::next);
            assertEquals(List.of(xid, position), List.of(cursor.xid(), cursor.position()));
        }
    }
}
