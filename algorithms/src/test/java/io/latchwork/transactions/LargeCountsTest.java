package io.latchwork.transactions;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static io.latchwork.groupclog.XidStatus.ABORTED;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.groupclog.XidStatus.IN_PROGRESS;
import static io.latchwork.testing.Counts.MANY;
import static io.latchwork.testing.Counts.POWERS;
import static io.latchwork.testing.Counts.isEdge;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.procarray.Snapshot;
import io.latchwork.procarray.Xids;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** More than 2^16 savepoints, holds, pins, clients and transactions, and xids that are more than 2^32 apart. */
class LargeCountsTest extends InMemory {
    @Test
    void deeplyNestedSavepointsGiveBackJustTheirOwnXidsAndLocks() throws Exception {
        Transaction<String> writer = begin("writer");
        Transaction<String> other = begin("other");
        long top = writer.xid();
        List<Savepoint> savepoints = new ArrayList<>();
        for (int depth = 0; depth <= MANY; depth++) {
            savepoints.add(writer.savepoint());
            assertEquals(top + 1 + depth, writer.xid());
            writer.lock("row " + depth, EXCLUSIVE);
            writer.lock("table", EXCLUSIVE);
        }
        for (int kept = MANY; kept > 0; kept--) {
            if (isEdge(kept)) {
                savepoints.get(kept).rollback();
                assertArrayEquals(LongStream.rangeClosed(top + 1, top + kept).toArray(), writer.subxids());
                assertTrue(writer.isVisible(top + kept, writer.snapshot()));
                assertEquals(IN_PROGRESS, system.status(top + kept));
                assertFalse(other.tryLock("row " + (kept - 1), SHARE));
                assertFalse(other.tryLock("table", SHARE));
            }
        }
        for (long subxid = top + 2; subxid <= top + 1 + MANY; subxid++) {
            assertEquals(ABORTED, statuses.status(subxid));
        }
        assertEquals(List.of("row 0 EXCLUSIVE", "table EXCLUSIVE"), held());
        writer.unlock("table", EXCLUSIVE);
        assertTrue(other.tryLock("table", SHARE));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRollbackGivesUpManyHoldsOfOneLockAndKeepsTheEarlierOnes(boolean eachInItsOwnSavepoint) throws Exception {
        Transaction<String> writer = begin("writer");
        Transaction<String> other = begin("other");
        List<Savepoint> halves = new ArrayList<>();
        for (int half = 0; half < 2; half++) {
            halves.add(writer.savepoint());
            for (int i = 0; i < MANY; i++) {
                Savepoint inner = eachInItsOwnSavepoint ? writer.savepoint() : null;
                writer.lock("t", EXCLUSIVE);
                if (inner != null) {
                    inner.release();
                }
            }
        }
        halves.get(1).rollback();
        for (int i = 0; i < MANY; i++) {
            assertFalse(other.tryLock("t", SHARE));
            writer.unlock("t", EXCLUSIVE);
        }
        assertEquals(List.of(), held());
    }

    @Test
    void theHorizonFollowsTheOldestOfManyPins() throws Exception {
        Client<String> client = system.connect("client");
        List<PinnedSnapshot> pins = new ArrayList<>();
        Transaction<String> first = client.begin();
        first.close();
        for (int i = 0; i < MANY; i++) {
            Transaction<String> next = client.begin();
            assertFalse(first.cancel());
            pins.add(next.pin(next.snapshot()));
            next.xid();
            commit(next);
        }
        assertEquals(MANY, system.activity().size());
        assertEquals(MANY + 1, system.statistics().transactions());
        assertEquals(MANY, system.statistics().commits());
        for (int i = 0; i < MANY; i++) {
            if (isEdge(MANY - i)) {
                assertEquals(i + 1, system.oldestNeededXid());
            }
            assertFalse(pins.get(i).isVisible(i + 1));
            pins.get(i).close();
        }
        assertEquals(MANY + 1, system.oldestNeededXid());
    }

    @Test
    void eachOfManyClientsIsListedAndWaitedFor() throws Exception {
        LockManager<String> roomy = LockManager.<String>builder()
                .maxBackends(MANY + 1)
                .fastPathSlots(0)
                .build();
        Transactions<String> crowd =
                Transactions.start(roomy, GroupCommit.builder(upTo -> upTo).build(), statuses, 0);
        Client<String> asker = crowd.connect("asker");
        List<Client<String>> clients = new ArrayList<>();
        for (int i = 0; i < MANY; i++) {
            clients.add(crowd.connect("client"));
            assertEquals(i + 1, clients.get(i).begin().xid());
        }
        assertEquals(MANY, crowd.activity().size());
        Transaction<String> waiter = asker.begin();
        for (int xid = 1; xid < MANY; xid++) {
            boolean look = isEdge(xid);
            assertFalse(look && waiter.tryAwaitEnd(xid, Duration.ZERO));
            clients.set(xid - 1, null).close();
            assertTrue(!look || waiter.tryAwaitEnd(xid, Duration.ZERO));
        }
        waiter.close();
        assertEquals(MANY, crowd.oldestNeededXid());
        assertFalse(asker.tryAwaitOlderTransactions(Duration.ZERO));
        assertFalse(crowd.tryShutdown(Duration.ZERO));
        clients.get(MANY - 1).close();
        assertTrue(crowd.tryShutdown(Duration.ZERO));
        assertEquals(MANY, crowd.statistics().aborts());
    }

    @Test
    void aCancellationReachesNoTransactionOfAFarLaterNumber() throws Exception {
        Session<String> session = new Session<>(system, locks.connect("client"), system.running.connect());
        for (long power : POWERS) {
            session.begin(power + 1);
            assertFalse(session.isOpen(1) || session.cancel(1));
            assertTrue(session.cancel(power + 1) && session.isCancelled(power + 1));
            Commits.finish(session);
            assertEquals(power + 2, session.nextSerial());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 16, 31, 32, 48})
    void aTransactionOutlastsAnyNumberOfXids(int bits) throws Exception {
        Transaction<String> old = begin("old");
        long top = old.xid();
        Snapshot before = old.snapshot();
        long alike = top + (1L << bits);
        Xids.useUpTo(system.running, alike);
        assertEquals(alike, write());
        old.savepoint();
        long subxid = old.xid();
        Transaction<String> young = begin("young");
        long youngXid = young.xid();
        write();
        Snapshot during = young.snapshot();

        assertFalse(old.isVisible(alike, before));
        assertTrue(old.isVisible(subxid, before));
        assertTrue(young.isVisible(alike, during));
        assertFalse(young.tryAwaitEnd(subxid, Duration.ZERO));
        assertTrue(young.tryAwaitEnd(alike, Duration.ZERO));
        Client<String> builder = system.connect("builder");
        assertFalse(builder.tryAwaitOlderSnapshots(during, Duration.ZERO));
        assertEquals(top, system.oldestNeededXid());

        commit(old);
        assertTrue(builder.tryAwaitOlderSnapshots(during, Duration.ZERO));
        assertEquals(COMMITTED, system.status(subxid));
        assertFalse(young.isVisible(top, during) || young.isVisible(subxid, during));
        young.releaseSnapshots();
        assertEquals(youngXid, system.oldestNeededXid());
    }
}
