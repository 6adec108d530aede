package io.latchwork.transactions;

import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.testing.Counts.MANY;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.lockmanager.LockManager;
import io.latchwork.procarray.Xids;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Recovery of more than 2^16 commits, subxids and bytes, with xids that pass 2^31 and 2^32. */
class LargeRecoveryTest {
    @TempDir
    Path root;

    @Test
    void aLargeTransactionComesBackWhole() throws Exception {
        byte[] record = new byte[MANY];
        new Random(1).nextBytes(record);
        long top;
        long[] subxids;
        try (DurableTransactions<String> durable = create((1L << 32) - 1000)) {
            Transaction<String> writer = Durables.begin(durable);
            top = writer.xid();
            for (int i = 0; i < MANY; i++) {
                Savepoint savepoint = writer.savepoint();
                writer.xid();
                savepoint.release();
            }
            Xids.useUpTo(durable.transactions().running, top + (1L << 32) + 1);
            writer.savepoint();
            writer.xid();
            subxids = writer.subxids();
            assertEquals(MANY + 1, subxids.length);
            writer.commitDurably(record);
            crash();
        }
        List<byte[]> replayed = new ArrayList<>();
        try (DurableTransactions<String> durable = recover((xid, bytes) -> replayed.add(bytes))) {
            assertArrayEquals(new byte[][] {record}, replayed.toArray());
            assertEquals(COMMITTED, durable.transactions().status(top));
            for (long subxid : subxids) {
                assertEquals(COMMITTED, durable.transactions().status(subxid));
            }
            assertTrue(Durables.begin(durable).xid() > subxids[MANY]);
        }
    }

    @Test
    void manyCommitsComeBackInOrderUntilACheckpointHasSavedThem() throws Exception {
        List<Long> xids = new ArrayList<>();
        try (DurableTransactions<String> durable = create((1L << 31) - 1000)) {
            Client<String> client = durable.connect("writer");
            for (int i = 0; i < MANY; i++) {
                Transaction<String> writer = client.begin();
                xids.add(writer.xid());
                writer.commitAsynchronously(new byte[0]);
            }
            durable.sync();
            crash();
        }
        List<Long> replayed = new ArrayList<>();
        long last = xids.get(MANY - 1);
        long[] saved = new long[1];
        try (DurableTransactions<String> durable = recover((xid, bytes) -> replayed.add(xid))) {
            assertTrue(xids.equals(replayed));
            durable.checkpoint(checkpoint -> {
                for (long xid : xids) {
                    assertTrue(checkpoint.includes(xid));
                }
                checkpoint.frozenBefore(last);
                saved[0] = checkpoint.position();
            });
            assertThrows(
                    IllegalArgumentException.class, () -> durable.transactions().status(last - 1));
            assertEquals(COMMITTED, durable.transactions().status(last));
        }
        replayed.clear();
        DurableTransactions.open(root.resolve("crashed"), saved[0], (xid, bytes) -> replayed.add(xid))
                .close();
        assertEquals(0, replayed.size());
    }

    private DurableTransactions<String> create(long lastXid) throws IOException {
        return DurableTransactions.builder(LockManager.<String>builder().build())
                .takingOver(lastXid)
                .open(root.resolve("live"), 0, (xid, record) -> {});
    }

    private void crash() throws IOException {
        Durables.copy(root.resolve("live"), root.resolve("crashed"));
    }

    private DurableTransactions<String> recover(DurableTransactions.Redo redo) throws IOException {
        return DurableTransactions.open(root.resolve("crashed"), 0, redo);
    }
}
