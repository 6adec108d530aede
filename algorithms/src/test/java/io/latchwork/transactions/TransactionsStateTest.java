package io.latchwork.transactions;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.PageStore;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.procarray.Snapshot;
import io.latchwork.testing.Background;
import io.latchwork.testing.Background.Action;
import io.latchwork.testing.Episodes;
import io.latchwork.testing.Episodes.Obstacle;
import io.latchwork.testing.Misuses;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import io.latchwork.wal.WriteAheadLog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What must leave transactions, and all the parts beneath them, as they were. */
class TransactionsStateTest {
    private static final Transactions.CommitRecord RECORD = xid -> xid;

    private final LockManager<String> locks = LockManager.<String>builder()
            .maxBackends(1 + Episodes.WAITERS)
            .fastPathSlots(16)
            .deadlockTimeout(Duration.ZERO)
            .build();
    private final Transactions<String> system;
    private final Client<String> client;

    TransactionsStateTest() throws IOException {
        CommitLog statuses = CommitLog.builder().buffers(1).open(PageStore.inMemory());
        system = Transactions.start(
                locks, GroupCommit.builder(upTo -> upTo).noDelay().build(), statuses, 0);
        client = system.connect("client");
    }

    @Test
    void misuseChangesNothing() throws Exception {
        Transaction<String> ended = client.begin();
        Snapshot stale = ended.snapshot();
        PinnedSnapshot closedPin = ended.pin(stale);
        Savepoint ofEnded = ended.savepoint();
        closedPin.close();
        ended.xid();
        ended.close();
        system.oldestNeededXid();
        Misuses misuses = new Misuses(system, ended, closedPin, ofEnded).given(EXCLUSIVE, stale, RECORD);
        Action inAnyState = () -> {
            system.status(1); // a refused question may build the shared snapshot, as this one does
            misuses.sweepArguments(
                    system, "shutdown", "tryShutdown"); // an interrupted one refuses new work all the same
            misuses.sweepArguments(client);
            misuses.refuse(() -> system.tryShutdown(null), () -> client.unlock("key", EXCLUSIVE));
            for (Object gone : List.of(ended, closedPin, ofEnded)) {
                misuses.sweepCalls(gone);
            }
        };
        inAnyState.run();

        Transaction<String> open = client.begin();
        open.lock("key", EXCLUSIVE);
        open.snapshot();
        long xid = open.xid();
        Action inATransaction = () -> {
            misuses.sweepArguments(open);
            misuses.refuse(
                    client::begin,
                    () -> open.unlock("key", SHARE),
                    () -> open.pin(stale),
                    () -> open.isVisible(xid, stale),
                    () -> open.awaitEnd(xid),
                    () -> open.awaitEnd(xid + 100),
                    () -> open.commitDurably(new byte[1]),
                    () -> open.commitAsynchronously(new byte[1]),
                    () -> open.commitWhenDurable(new byte[1]).join());
        };
        inAnyState.run();
        inATransaction.run();

        open.savepoint();
        Savepoint released = open.savepoint();
        long subxid = open.xid();
        released.release();
        inATransaction.run();
        misuses.sweepCalls(released);
        misuses.refuse(() -> open.commit(RECORD), () -> open.awaitEnd(subxid));

        open.cancel();
        misuses.refuse(() -> open.lock("another key", SHARE), () -> client.tryLock("another key", SHARE));
        Client<String> closed = system.connect("closed");
        closed.close();
        Client<String> idle = system.connect("idle");
        misuses.sweepCalls(closed);
        assertFalse(system.tryShutdown(Duration.ZERO));
        misuses.refuse(idle::begin, () -> idle.lock("another key", SHARE));
    }

    @Test
    void aCallOnAClientThatWaitsChangesNothing() throws Exception {
        client.lock("key", EXCLUSIVE);
        Client<String> busy = system.connect("busy");
        Snapshot snapshot = client.begin().snapshot();
        Misuses misuses = new Misuses(system).given(EXCLUSIVE, snapshot);
        for (int transactions = 0; transactions < 2; transactions++) {
            Background<?> waiter = Background.waiting(() -> busy.lock("key", EXCLUSIVE));
            misuses.sweepCalls(busy);
            waiter.thread().interrupt();
            assertInstanceOf(InterruptedException.class, waiter.thrown());
            if (transactions == 0) {
                busy.begin();
            }
        }
    }

    @Test
    void misuseOfADirectoryChangesNothing(@TempDir Path directory) throws Exception {
        client.close();
        DurableTransactions.Redo redo = (xid, record) -> {};
        WriteAheadLog.Builder sizes = WriteAheadLog.builder().segmentBytes(256).bufferBytes(256);
        DurableTransactions.Builder<String> builder =
                DurableTransactions.builder(locks).log(sizes).commitLogBuffers(1);
        new Misuses(builder, directory).given(sizes, directory, redo).sweepArguments(builder);

        DurableTransactions<String> durable = builder.open(directory, 0, redo);
        Misuses misuses = new Misuses(durable, directory).given((DurableTransactions.Saver) checkpoint -> {});
        try (durable;
                CommitCursor cursor = durable.cursor(0)) {
            Client<String> writer = durable.connect("writer");
            writer.begin().commitDurably(new byte[10]);
            Transaction<String> open = writer.begin();
            misuses.sweepArguments(durable);
            misuses.sweepArguments(cursor);
            misuses.refuse(
                    cursor::xid,
                    () -> durable.cursor(1),
                    () -> open.commit(RECORD),
                    () -> open.commitDurably(null),
                    () -> builder.open(directory, 0, redo));
            AtomicReference<Checkpoint> over = new AtomicReference<>();
            durable.checkpoint(checkpoint -> {
                over.set(checkpoint);
                try {
                    new Misuses(durable, checkpoint, directory)
                            .refuse(
                                    durable::close,
                                    () -> durable.checkpoint(inner -> {}),
                                    () -> checkpoint.frozenBefore(-1),
                                    () -> checkpoint.frozenBefore(checkpoint.horizon() + 1));
                } catch (Exception e) {
                    throw new IOException(e);
                }
            });
            new Misuses(over.get(), directory).sweepCalls(over.get());
        }
        misuses.sweepCalls(durable, "sync", "connect");
    }

    @Test
    void repeatedWaitsLeaveNothingBehind() throws Exception {
        List<Client<String>> waiters = Stream.generate(() -> system.connect("waiter"))
                .limit(Episodes.WAITERS)
                .toList();
        AtomicLong xid = new AtomicLong();
        AtomicReference<Snapshot> newer = new AtomicReference<>();
        Obstacle writer = () -> {
            Transaction<String> transaction = client.begin();
            transaction.lock("key", EXCLUSIVE);
            PinnedSnapshot pin = transaction.pin(transaction.snapshot());
            xid.set(transaction.xid());
            Savepoint savepoint = transaction.savepoint();
            transaction.xid();
            savepoint.rollback();
            newer.set(transaction.snapshot());
            return () -> {
                transaction.commit(RECORD);
                pin.close();
            };
        };
        Episodes episodes = episodes();
        episodes.repeatWaits("an xid", writer, (waiter, timeout) -> {
            try (Transaction<String> transaction = waiters.get(waiter).begin()) {
                transaction.tryAwaitEnd(xid.get(), timeout);
            }
        });
        episodes.repeatWaits("a kept lock", writer, (waiter, timeout) -> {
            if (waiters.get(waiter).tryLock("key", SHARE, timeout)) {
                waiters.get(waiter).unlock("key", SHARE);
            }
        });
        episodes.repeatWaits(
                "snapshots",
                writer,
                (waiter, timeout) -> waiters.get(waiter).tryAwaitOlderSnapshots(newer.get(), timeout));
        episodes.repeatWaits(
                "transactions", writer, (waiter, timeout) -> waiters.get(waiter).tryAwaitOlderTransactions(timeout));
        episodes.repeat("a cancelled wait", () -> {
            Action writerCommits = writer.raise();
            try (Transaction<String> transaction = waiters.get(0).begin()) {
                transaction.savepoint();
                Background<?> waiter = Background.waiting(() -> transaction.lock("key", SHARE));
                transaction.cancel();
                assertInstanceOf(TransactionCancelledException.class, waiter.thrown());
            }
            writerCommits.run();
        });
    }

    @Test
    void clientsAndPinsLeaveNothingBehindInWhateverOrderTheyGo() throws Exception {
        // Free places are reused in another order, and a client that has left is remembered until its place is reused.
        Episodes episodes = episodes()
                .ignoring("ProcArray.slots ProcArray.indexOfSlot Entries.slots ProcArray.writers Locker.cancellation");
        for (int[] order : new int[][] {{0, 1, 2}, {1, 0, 2}, {1, 2, 0}, {2, 1, 0}}) {
            episodes.repeat("three clients", () -> {
                List<Client<String>> visitors = Stream.generate(() -> system.connect("visitor"))
                        .limit(3)
                        .toList();
                List<PinnedSnapshot> pins = new ArrayList<>();
                for (Client<String> visitor : visitors) {
                    visitor.lock("kept", SHARE);
                    Transaction<String> transaction = visitor.begin();
                    transaction.savepoint();
                    transaction.lock("key", SHARE);
                    transaction.xid();
                    pins.add(transaction.pin(transaction.snapshot()));
                }
                for (int next : order) {
                    pins.get(next).close();
                    visitors.get(next).close();
                }
            });
        }
    }

    private Episodes episodes() {
        return new Episodes(system)
                .ignoring(Episodes.LOCK_TABLE_CACHES)
                .ignoring(Episodes.CHANCE_CONTENTION)
                .ignoring("Page.bytes Page.logPosition");
    }
}
