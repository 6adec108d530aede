package io.latchwork.transactions;

import static io.latchwork.LockMode.SHARE;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.procarray.ProcArray;
import io.latchwork.procarray.Snapshot;
import io.latchwork.testing.Background;
import io.latchwork.testing.HandClock;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** A client's life: connecting, one transaction after another, and closing. */
class ClientTest extends InMemory {
    @Test
    void everyOneOfManyClientsIsListedAndCanBeWaitedFor() throws Exception {
        Transaction<String> waiter = begin("waiter");
        List<Client<String>> clients = new ArrayList<>();
        for (int count = 2; count <= 64; count++) {
            Client<String> client = system.connect("client " + count);
            clients.add(client);
            assertFalse(waiter.tryAwaitEnd(client.begin().xid(), Duration.ZERO));
            assertEquals(count, system.activity().size());
        }
        for (Client<String> client : clients) {
            client.close();
            client.close();
        }
        TransactionStatistics counts = system.statistics();
        assertEquals(List.of(64L, 63L), List.of(counts.transactions(), counts.aborts()));
        assertEquals(1, counts.procArray().members());
    }

    @Test
    void aRefusedClientTakesNoPlace() throws Exception {
        Transactions<String> small =
                new Transactions<>(locks, GroupCommit.builder(upTo -> upTo).build(), statuses, new ProcArray(1, 1));
        small.connect("only");
        assertTrue(system.tryShutdown(Duration.ZERO));
        for (int attempt = 0; attempt < 65; attempt++) {
            assertRefused(IllegalStateException.class, "ProcArray is at its limit", () -> small.connect("second"));
            assertRefused(IllegalStateException.class, "shut down", () -> system.connect("late"));
        }
        assertEquals(0, system.statistics().procArray().members());
    }

    @Test
    void nothingOfATransactionReachesTheNext() throws Exception {
        Client<String> client = system.connect("reused");
        Transaction<String> first = client.begin();
        Snapshot old = first.snapshot();
        first.savepoint();
        long subxid = first.xid();
        first.close();

        Transaction<String> second = client.begin();
        Activity row = system.activity().get(0);
        assertEquals(OptionalLong.empty(), row.oldestNeededXid());
        assertArrayEquals(new long[0], second.subxids());
        assertRefused(IllegalArgumentException.class, "outlived", () -> second.isVisible(subxid, old));
        assertRefused(IllegalArgumentException.class, "cannot be pinned", () -> second.pin(old));
        Snapshot fresh = second.snapshot();
        assertFalse(second.isVisible(subxid, fresh));
        assertEquals(OptionalLong.of(fresh.xmin()), system.activity().get(0).snapshotXmin());
        assertTrue(system.connect("builder").tryAwaitOlderSnapshots(fresh, Duration.ZERO));
        second.pin(fresh).close();
    }

    @Test
    void anEndedTransactionRefusesEveryCallAlsoDuringTheNext() throws Exception {
        Client<String> client = system.connect("reused");
        Transaction<String> ended = client.begin();
        Snapshot snapshot = ended.snapshot();
        ended.close();
        write(); // so that the snapshot is stale too
        List<Executable> calls = List.of(
                ended::xid,
                ended::subxids,
                ended::snapshot,
                ended::releaseSnapshots,
                ended::savepoint,
                () -> ended.pin(snapshot),
                () -> ended.isVisible(0, snapshot),
                () -> ended.tryLock("row", SHARE),
                () -> ended.unlock("row", SHARE),
                () -> ended.commit(xid -> xid),
                () -> ended.commitDurably(new byte[0]));
        calls.forEach(call -> assertRefused(IllegalStateException.class, "of backend reused has ended", call));
        Transaction<String> next = client.begin();
        calls.forEach(call -> assertRefused(IllegalStateException.class, "of backend reused has ended", call));
        next.cancel();
        assertFalse(ended.isCancelled());
        assertEquals("backend reused", client.toString());
    }

    @Test
    void aCommitRecordCannotUnlockOrCloseItsClient() throws Exception {
        Client<String> client = system.connect("writer");
        client.lock("kept", SHARE);
        Transaction<String> writer = client.begin();
        long xid = writer.xid();
        writer.commit(own -> {
            assertRefused(IllegalStateException.class, "is busy", () -> client.unlock("kept", SHARE));
            assertRefused(IllegalStateException.class, "is busy", client::close);
            writer.close();
            return own;
        });
        assertEquals(COMMITTED, system.status(xid));
        assertEquals(List.of("kept SHARE"), held());
        client.close();
        assertEquals(List.of(), held());
    }

    @Test
    void aClientIsClosedAlthoughItsAbortCannotBeRecorded() throws Exception {
        Client<String> client = system.connect("unlucky");
        client.lock("kept", SHARE);
        client.begin().xid();
        statuses.close();
        assertRefused(IllegalStateException.class, "closed", client::close);
        assertEquals(List.of(), held());
        assertEquals(0, system.statistics().procArray().members());
        assertRefused(IllegalStateException.class, "unlucky is closed", client::begin);
        assertEquals(1, system.statistics().transactions());
    }

    @Test
    void aShutdownThatReturnsInTheMiddleOfABeginRefusesIt() throws Exception {
        HandClock clock = HandClock.showing(Duration.ofHours(1));
        Transactions<String> timed = timedBy(clock);
        Client<String> client = timed.connect("late");
        clock.afterNextReading(() -> assertTrue(timed.tryShutdown(Duration.ZERO)));
        assertRefused(IllegalStateException.class, "shut down", client::begin);
        assertEquals(List.of(), timed.activity());
        assertEquals(List.of(), locks.vxidStatus());
        client.close();
    }

    @Test
    void aShutdownRefusesOnlyWhatIsOutsideTheOpenTransactions() throws Exception {
        Client<String> idle = system.connect("idle");
        Client<String> busy = system.connect("busy");
        busy.begin();
        assertFalse(system.tryShutdown(Duration.ZERO));
        assertTrue(busy.tryLock("kept", SHARE));
        assertRefused(IllegalStateException.class, "shut down", () -> idle.tryLock("kept", SHARE));
        assertRefused(IllegalStateException.class, "shut down", idle::begin);
        assertEquals(1, system.statistics().transactions());
        busy.close();
        assertEquals(List.of(), held());
    }

    @Test
    void everyOlderTransactionIsAwaited() throws Exception {
        List<Transaction<String>> older = List.of(begin("first"), begin("second"));
        Client<String> client = system.connect("waiter");
        Background<?> waiter = Background.run(client::awaitOlderTransactions).asleep();
        int awaited = client.blockers().get(0).blocker().equals("first") ? 0 : 1;
        older.get(awaited).close();
        while (client.blockers().isEmpty()) {
            assertFalse(waiter.isDone());
            LockSupport.parkNanos(100_000);
        }
        older.get(1 - awaited).close();
        waiter.result();
    }

    @Test
    void anInterruptOnEntryEndsAShutdownThatHasNothingToWaitFor() {
        Background<?> shutdown = Background.run(() -> {
            Thread.currentThread().interrupt();
            system.shutdown();
        });
        assertInstanceOf(InterruptedException.class, shutdown.thrown());
        assertTrue(system.isShutdown());
    }

    @Test
    void theFirstUnknownOutcomeIsTheCauseOfTheStop() throws Exception {
        Client<String> client = system.connect("second to fail");
        Transaction<String> second = client.begin();
        Snapshot snapshot = second.snapshot();
        write();
        long xid = second.xid();
        AtomicReference<Throwable> first = new AtomicReference<>();
        assertThrows(
                CommitFailedException.class,
                () -> second.commit(own -> {
                    first.set(stop());
                    throw new IOException("a later failure");
                }));
        assertSame(first.get(), assertThrows(IOException.class, client::begin).getCause());
        assertTrue(snapshot.xmin() < xid);
        assertEquals(xid, system.oldestNeededXid(), "the xid in doubt holds the horizon, and its snapshot does not");
    }

    @Test
    void aLockThatIsGrantedAsTheTransactionIsCancelledIsNotKept() throws Exception {
        LockManager<Object> anyKeys = LockManager.builder().maxBackends(1).build();
        Client<Object> client = Transactions.start(
                        anyKeys, GroupCommit.builder(upTo -> upTo).build(), statuses, 0)
                .connect("victim");
        Transaction<Object> victim = client.begin();
        Object cancels = new Object() {
            @Override
            public boolean equals(Object other) {
                return other == this;
            }

            @Override
            public int hashCode() {
                victim.cancel();
                return 0;
            }
        };
        assertThrows(TransactionCancelledException.class, () -> client.lock(cancels, SHARE));
        victim.close();
        assertEquals(List.of(), anyKeys.status());
    }

    @Test
    void badArgumentsAreRefused() throws IOException {
        GroupCommit log = GroupCommit.builder(upTo -> upTo).build();
        assertRefused(NullPointerException.class, "log", () -> Transactions.start(locks, null, statuses, 0));
        assertRefused(
                IllegalArgumentException.class,
                "last xid",
                () -> Transactions.start(locks, log, statuses, Long.MAX_VALUE));
        Transaction<String> transaction = begin("careless");
        assertRefused(NullPointerException.class, "record", () -> transaction.commitDurably(null));
        transaction.savepoint();
        assertEquals(
                "key",
                assertThrows(NullPointerException.class, () -> transaction.lock(null, SHARE))
                        .getMessage());
        assertEquals(
                "mode",
                assertThrows(NullPointerException.class, () -> transaction.lock("row", null))
                        .getMessage());
    }
}
