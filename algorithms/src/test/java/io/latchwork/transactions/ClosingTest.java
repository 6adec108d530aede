package io.latchwork.transactions;

import static io.latchwork.testing.Refusals.assertRefused;
import static io.latchwork.transactions.Durables.begin;
import static io.latchwork.transactions.Durables.bytes;
import static io.latchwork.transactions.Durables.checkpoint;
import static io.latchwork.transactions.Durables.commit;
import static io.latchwork.transactions.Durables.open;
import static io.latchwork.transactions.Durables.replayed;
import static io.latchwork.transactions.Durables.small;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.procarray.Snapshot;
import io.latchwork.testing.Background;
import io.latchwork.transactions.CommitFailedException.Outcome;
import io.latchwork.transactions.HookedPages.Call;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import io.latchwork.wal.GatedDevice;
import io.latchwork.wal.WriteAheadLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Closing a directory while others use it, or while its files fail. */
class ClosingTest {
    private final GatedDevice device = new GatedDevice();
    private final HookedPages pages = new HookedPages();

    @TempDir
    Path directory;

    @Test
    void onlyACloseWithNothingOpenGivesXidsBack() throws IOException {
        try (DurableTransactions<String> durable = open(directory)) {
            assertEquals(1, commit(durable, "a"));
        }
        Transaction<String> left;
        try (DurableTransactions<String> durable = open(directory)) {
            assertEquals(2, commit(durable, "b"));
            left = begin(durable);
        }
        long late = left.xid();
        try (DurableTransactions<String> durable = open(directory)) {
            assertTrue(commit(durable, "c") > late);
        }
    }

    @Test
    void closingCancelsWhatIsOpenAndRefusesMore() throws Exception {
        DurableTransactions<String> durable = open(directory);
        Client<String> idle = durable.connect("idle");
        Transaction<String> holder = begin(durable);
        holder.lock("row", LockMode.EXCLUSIVE);
        holder.xid();
        Transaction<String> waiter = begin(durable);
        waiter.xid();
        Background<?> wait = Background.waiting(() -> waiter.lock("row", LockMode.EXCLUSIVE));
        durable.close();
        assertInstanceOf(TransactionCancelledException.class, wait.thrown());
        waiter.close();
        assertEquals(
                Outcome.ABORTED,
                assertThrows(CommitFailedException.class, () -> holder.commitDurably(bytes("late")))
                        .outcome());
        assertRefused(IllegalStateException.class, "shut down", idle::begin);
        assertRefused(IllegalStateException.class, "closed", () -> checkpoint(durable));
        durable.close();
        assertEquals(List.of(), replayed(directory, 0));
    }

    @Test
    void closingEndsTheWaitsOutsideTransactions() throws Exception {
        DurableTransactions<String> durable = open(directory);
        Transaction<String> forgotten = begin(durable);
        forgotten.lock("row", LockMode.EXCLUSIVE);
        forgotten.snapshot();
        commit(durable, "a");
        Snapshot newer = begin(durable).snapshot();
        Client<String> late = durable.connect("late");
        List<Background<?>> waits = List.of(
                Background.waiting(() -> durable.connect("a").lock("row", LockMode.EXCLUSIVE)),
                Background.waiting(() -> durable.connect("b").awaitConflicting("row", LockMode.EXCLUSIVE)),
                Background.waiting(() -> durable.connect("c").awaitOlderSnapshots(newer)),
                Background.waiting(() -> durable.checkpoint(checkpoint -> {
                    try {
                        durable.connect("d").awaitOlderTransactions();
                    } catch (DeadlockException | InterruptedException e) {
                        throw new AssertionError(e);
                    }
                })),
                Background.waiting(durable.transactions()::shutdown));
        Background.run(durable::close).result();
        for (Background<?> wait : waits) {
            assertEquals(DataDirectory.closed().toString(), wait.thrown().toString());
        }
        assertRefused(IllegalStateException.class, "closed", late::awaitOlderTransactions);
    }

    @Test
    void itFinishesACommitInFlightAndThenGivesXidsBack() throws Exception {
        DurableTransactions<String> durable = open(directory, device);
        CompletableFuture<Long> inFlight = begin(durable).commitWhenDurable(bytes("a"));
        device.awaitSync();
        Background<?> closing = Background.waiting(durable::close);
        device.allowAll();
        closing.result();
        assertEquals(1, Background.call(inFlight::join).result());
        assertEquals(2, nextXid());
    }

    /** One commit holds up the flush and a second fills the log's buffer, so the third waits inside its append. */
    @Test
    void itWaitsForACommitThatIsStillAppending() throws Exception {
        WriteAheadLog.Builder log =
                WriteAheadLog.builder().segmentBytes(1 << 16).bufferBytes(4096);
        DurableTransactions<String> durable = small().log(device.beneath(log)).open(directory, 0, (xid, record) -> {});
        begin(durable).commitAsynchronously(bytes("a"));
        device.awaitSync();
        begin(durable).commitAsynchronously(new byte[2 * 4096]);
        Background<Long> committing;
        Background<?> closing;
        try {
            committing = Background.call(() -> commit(durable, "c")).asleep();
            closing = Background.waiting(durable::close);
            assertFalse(durable.transactions().commits.directory().isClosed(), "it has overtaken the commit");
        } finally {
            device.allowAll();
        }
        assertEquals(3, committing.result());
        closing.result();
        assertEquals("3:c", replayed(directory, 0).get(2));
    }

    /** Otherwise the transaction could start a commit meanwhile, which would be neither cancelled nor settled. */
    @Test
    void itCancelsATransactionBeforeItWaitsForTheClientsLastCommit() throws Exception {
        DurableTransactions<String> durable = open(directory, device);
        Client<String> client = durable.connect("client");
        Transaction<String> transaction = client.begin();
        Client<String> other = durable.connect("other");
        Background<Long> committing = Background.call(() -> other.begin().commitDurably(bytes("a")));
        device.awaitSync();
        // Stands in for an earlier commit of the client, whose last thread has yet to unlock it.
        client.session.lastCommit = other.session.lastCommit;
        Background<?> closing;
        boolean cancelled;
        try {
            closing = Background.waiting(durable::close);
            cancelled = transaction.isCancelled();
        } finally {
            device.allowAll();
        }
        closing.result();
        assertEquals(1, committing.result());
        assertTrue(cancelled);
    }

    /** The abort leaves no status, so only the reservation knows of its xid. */
    @Test
    void anXidThatIsAssignedWhileItWaitsIsNotGivenBack() throws Exception {
        DurableTransactions<String> durable = pages.beneath(small())
                .log(device.beneath(WriteAheadLog.builder().segmentBytes(Durables.SEGMENT)))
                .open(directory, 0, (xid, record) -> {});
        CompletableFuture<Long> inFlight = begin(durable).commitWhenDurable(bytes("a"));
        Transaction<String> late = begin(durable);
        device.awaitSync();
        Background<?> closing = Background.waiting(durable::close);
        long shown = late.xid();
        pages.failAt(Call.READ);
        assertThrows(IOException.class, late::close);
        pages.recover();
        device.allowAll();
        closing.result();
        assertEquals(1, Background.call(inFlight::join).result());
        assertTrue(nextXid() > shown, "XidsAreNeverReused");
    }

    @Test
    void aCheckpointThatQueuesWithItRunsWholeOrIsRefused() throws Exception {
        DurableTransactions<String> durable = open(directory);
        List<Background<?>> queued = new ArrayList<>();
        AtomicBoolean saved = new AtomicBoolean();
        durable.checkpoint(running -> {
            queued.add(Background.waiting(durable::close));
            queued.add(Background.waiting(() -> durable.checkpoint(checkpoint -> saved.set(true))));
        });
        queued.get(0).result();
        try {
            queued.get(1).result();
            assertTrue(saved.get());
        } catch (ExecutionException e) {
            assertEquals(DataDirectory.closed().toString(), e.getCause().toString());
            assertFalse(saved.get());
        }
    }

    @Test
    void afterwardsAnyThreadIsRefusedOrMayCloseAgain() throws Exception {
        DurableTransactions<String> durable = open(directory);
        Background.run(durable::close).result();
        Background.run(() -> {
                    assertRefused(
                            IllegalStateException.class,
                            "directory of these transactions is closed",
                            () -> checkpoint(durable));
                    assertRefused(IllegalStateException.class, "closed", () -> durable.cursor(0));
                    assertRefused(IllegalStateException.class, "shut down", () -> durable.connect("late"));
                    durable.close();
                })
                .result();
    }

    @Test
    void aCommitLogThatCannotBeWrittenIsLetGoAndLosesNothing() throws IOException {
        DurableTransactions<String> durable = pages.beneath(small()).open(directory, 0, (xid, record) -> {});
        commit(durable, "a");
        assertSame(pages.failAt(Call.WRITE), assertThrows(IOException.class, durable::close));
        try (DurableTransactions<String> restarted = open(directory)) {
            assertEquals(XidStatus.COMMITTED, restarted.transactions().status(1));
        }
        durable.close();
    }

    @Test
    void aSecondCloseLetsGoOfWhatAnErrorLeftOpen() throws IOException {
        DurableTransactions<String> durable = pages.beneath(small()).open(directory, 0, (xid, record) -> {});
        pages.hook = call -> {
            if (call == Call.CLOSE) {
                throw new OutOfMemoryError("injected");
            }
        };
        assertRefused(OutOfMemoryError.class, "injected", durable::close);
        pages.recover();
        durable.close();
        assertEquals(List.of(), replayed(directory, 0));
    }

    @Test
    void theStatusesAreSyncedEvenIfAControlFileIsLost() throws IOException {
        DurableTransactions<String> durable = open(directory);
        commit(durable, "a");
        Files.delete(Controls.outerPath(directory));
        assertRefused(IOException.class, "removed while it was open", durable::close);
        try (CommitLog statuses = CommitLog.openReadOnly(directory.resolve(DataDirectory.STATUSES))) {
            assertEquals(XidStatus.COMMITTED, statuses.status(1));
        }
    }

    private long nextXid() throws IOException {
        try (DurableTransactions<String> durable = open(directory)) {
            return begin(durable).xid();
        }
    }
}
