package io.latchwork.transactions;

import static io.latchwork.testing.Refusals.assertRefused;
import static io.latchwork.transactions.Durables.begin;
import static io.latchwork.transactions.Durables.bytes;
import static io.latchwork.transactions.Durables.checkpoint;
import static io.latchwork.transactions.Durables.commit;
import static io.latchwork.transactions.Durables.delete;
import static io.latchwork.transactions.Durables.open;
import static io.latchwork.transactions.Durables.replayed;
import static io.latchwork.transactions.Durables.small;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.PageStore;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.testing.Background;
import io.latchwork.transactions.CommitFailedException.Outcome;
import io.latchwork.transactions.HookedPages.Call;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import io.latchwork.wal.GatedDevice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LoggedCommitTest {
    enum Kind {
        DURABLY,
        WHEN_DURABLE,
        ASYNCHRONOUSLY;

        long commit(Transaction<?> transaction, byte[] record) throws Exception {
            try {
                return switch (this) {
                    case DURABLY -> transaction.commitDurably(record);
                    case WHEN_DURABLE -> transaction.commitWhenDurable(record).get();
                    case ASYNCHRONOUSLY -> transaction.commitAsynchronously(record);
                };
            } catch (ExecutionException e) {
                throw assertInstanceOf(CommitFailedException.class, e.getCause());
            }
        }
    }

    /** More than the log has threads for the dependants of futures. */
    private static final int MANY = 300;

    private final GatedDevice device = new GatedDevice();

    @TempDir
    Path directory;

    @Test
    void everyKindLogsWithoutAnXidAndAReaderLogsNothing() throws IOException {
        try (DurableTransactions<String> durable = open(directory)) {
            begin(durable).close();
            assertEquals(1, begin(durable).commitDurably(bytes("a")));
            assertEquals(2, begin(durable).commitWhenDurable(bytes("b")).join());
            assertEquals(3, begin(durable).commitAsynchronously(bytes("")));
            assertEquals(3, durable.transactions().statistics().commits());
        }
        assertEquals(List.of("1:a", "2:b", "3:"), replayed(directory, 0));
    }

    @Test
    void theWrongKindOfCommitLeavesTheTransactionOpen() throws IOException {
        try (DurableTransactions<String> durable = open(directory)) {
            Transaction<String> transaction = begin(durable);
            assertRefused(IllegalStateException.class, "use commitDurably", () -> transaction.commit(xid -> 0));
            assertEquals(1, transaction.commitDurably(bytes("a")));
        }
        Transactions<String> wired = Transactions.start(
                LockManager.<String>builder().build(),
                GroupCommit.builder(upTo -> upTo).build(),
                CommitLog.builder().open(PageStore.inMemory()),
                0);
        Transaction<String> transaction = wired.connect("test").begin();
        String advice = "use commit(CommitRecord)";
        assertRefused(IllegalStateException.class, advice, () -> transaction.commitDurably(bytes("a")));
        assertRefused(IllegalStateException.class, advice, () -> transaction.commitAsynchronously(bytes("a")));
        assertRefused(
                IllegalStateException.class,
                advice,
                () -> transaction.commitWhenDurable(bytes("a")).join());
        transaction.xid();
        transaction.commit(xid -> 1);
        assertEquals(XidStatus.COMMITTED, wired.status(1));
    }

    @Test
    void aRefusedRecordAbortsItsOwnTransactionAlone() throws Exception {
        DurableTransactions.Builder<String> builder = small();
        builder.mostRecordBytes = 1000;
        try (DurableTransactions<String> durable = builder.open(directory, 0, (xid, record) -> {})) {
            Path obstacle = directory.resolve("wal/0000000000000001.wal");
            Files.createDirectories(obstacle.resolve("in the way"));
            for (int length : new int[] {1001, Durables.SEGMENT}) {
                Transaction<String> transaction = begin(durable);
                long xid = transaction.xid();
                assertTrue(transaction.tryLock("row", LockMode.EXCLUSIVE));
                CommitFailedException refusal = assertRefused(
                        CommitFailedException.class,
                        length == 1001 ? "at most 1000 bytes" : "0000000000000001.wal",
                        () -> transaction.commitDurably(new byte[length]));
                assertEquals(Outcome.ABORTED, refusal.outcome());
                assertEquals(XidStatus.ABORTED, durable.transactions().status(xid));
                assertEquals(Outcome.ABORTED, outcomeOf(begin(durable).commitWhenDurable(new byte[length])));
            }
            commit(durable, "fits");
            delete(obstacle);
        }
        assertEquals(List.of("4:fits"), replayed(directory, 0));
    }

    @Test
    void aFutureCommitShowsOnlyOnceItIsDurableEvenIfItsFutureIsCancelled() throws Exception {
        try (DurableTransactions<String> durable = open(directory, device)) {
            Client<String> client = durable.connect("test");
            Transaction<String> transaction = client.begin();
            transaction.lock("row", LockMode.EXCLUSIVE);
            assertTrue(transaction.commitWhenDurable(bytes("a")).cancel(true));
            transaction.close();
            device.awaitSync();
            assertEquals(XidStatus.IN_PROGRESS, durable.transactions().status(1));
            assertRefused(IllegalStateException.class, "busy", client::begin);
            Transaction<String> next = begin(durable);
            assertFalse(next.tryLock("row", LockMode.EXCLUSIVE));
            Background<?> closing = Background.waiting(client::close);
            device.allowAll();
            next.lock("row", LockMode.EXCLUSIVE);
            assertEquals(XidStatus.COMMITTED, durable.transactions().status(1));
            closing.result();
        }
    }

    @Test
    void aBlockedDependantHoldsUpNoOtherCommit() throws Exception {
        try (DurableTransactions<String> durable = open(directory, device)) {
            Semaphore release = new Semaphore(0);
            CompletableFuture<Void> blocked =
                    begin(durable).commitWhenDurable(bytes("a")).thenRun(release::acquireUninterruptibly);
            CountDownLatch other = new CountDownLatch(1);
            var unused = begin(durable).commitWhenDurable(bytes("b")).thenRun(other::countDown);
            device.allowAll();
            other.await();
            release.release();
            blocked.join();
        }
    }

    @Test
    void everyDependantMayTakeACheckpoint() throws Exception {
        try (DurableTransactions<String> durable = open(directory, device)) {
            commitManyAndThen(durable, () -> checkpoint(durable));
        }
    }

    @Test
    void everyDependantMayClose() throws Exception {
        DurableTransactions<String> durable = open(directory, device);
        commitManyAndThen(durable, durable::close);
        assertEquals(MANY, replayed(directory, 0).size());
    }

    @Test
    void anAsynchronousCommitShowsAtOnceAndFlushesByItself() throws Exception {
        try (DurableTransactions<String> durable = open(directory, device)) {
            long xid = begin(durable).commitAsynchronously(bytes("a"));
            assertEquals(XidStatus.COMMITTED, durable.transactions().status(xid));
            device.awaitSync();
            Background<?> sync;
            try {
                sync = Background.waiting(durable::sync);
            } finally {
                device.allowAll();
            }
            sync.result();
        }
    }

    @Test
    void theFailedFlushOfAnAsynchronousCommitStopsEverything() throws Exception {
        DurableTransactions<String> durable = open(directory, device);
        begin(durable).lock("row", LockMode.EXCLUSIVE);
        Transaction<String> waiter = begin(durable);
        Background<?> wait = Background.waiting(() -> waiter.lock("row", LockMode.EXCLUSIVE));
        begin(durable).commitAsynchronously(bytes("a"));
        device.failWith(new IOException("worn out"));
        assertWornOut(wait.thrown());
        assertWornOut(assertThrows(IOException.class, durable::sync));
        assertWornOut(assertThrows(IOException.class, durable::close));
        open(directory).close();
    }

    @Test
    void theFailedFlushOfAFutureIsUnknownAndRefusesCheckpoints() throws Exception {
        DurableTransactions<String> durable = open(directory, device);
        CompletableFuture<Long> future = begin(durable).commitWhenDurable(bytes("a"));
        device.failWith(new IOException("worn out"));
        assertEquals(Outcome.UNKNOWN, outcomeOf(future));
        assertEquals(XidStatus.IN_PROGRESS, durable.transactions().status(1));
        assertRefused(IOException.class, "stopped until recovery", () -> checkpoint(durable));
        assertWornOut(assertThrows(IOException.class, durable::close));
    }

    @ParameterizedTest
    @EnumSource
    void aFinishedCommitHoldsUpNoOtherThread(Kind kind) throws Exception {
        DurableTransactions<String> durable = open(directory);
        assertEquals(
                1,
                Background.call(() -> kind.commit(begin(durable), bytes("a"))).result());
        Background.run(durable::close).result();
        assertEquals(List.of("1:a"), replayed(directory, 0));
    }

    @ParameterizedTest
    @EnumSource
    void anXidThatOnlyTheCommitAssignsIsReservedFirst(Kind kind) throws Exception {
        DurableTransactions.Builder<String> builder = small();
        builder.xidsAtOnce = 1;
        try (DurableTransactions<String> durable = builder.open(directory, 0, (xid, record) -> {})) {
            commit(durable, "a");
            Path file = Controls.outerPath(directory);
            Path aside = Files.move(file, directory.resolve("aside"));
            assertFails(Outcome.ABORTED, "removed while it was open", kind, begin(durable));
            Files.move(aside, file);
            long xid = kind.commit(begin(durable), bytes("b"));
            assertTrue(xid < Controls.read(directory).xidLimit(), "XidsAreNeverReused");
        }
        assertEquals(List.of("1:a", "3:b"), replayed(directory, 0));
    }

    @ParameterizedTest
    @EnumSource
    void aCancelledTransactionLogsNothing(Kind kind) throws Exception {
        try (DurableTransactions<String> durable = open(directory)) {
            Transaction<String> transaction = begin(durable);
            assertTrue(transaction.cancel());
            assertFails(Outcome.ABORTED, "cancelled", kind, transaction);
            assertEquals(XidStatus.ABORTED, durable.transactions().status(1));
        }
        assertEquals(List.of(), replayed(directory, 0));
    }

    @ParameterizedTest
    @EnumSource
    void afterTheCommitLogHasFailedNothingMoreIsLogged(Kind kind) throws Exception {
        HookedPages pages = new HookedPages();
        try (DurableTransactions<String> durable = pages.beneath(small()).open(directory, 0, (xid, record) -> {})) {
            Transaction<String> later = begin(durable);
            IOException failure = pages.failAt(Call.READ);
            assertSame(
                    failure,
                    assertFails(Outcome.UNKNOWN, "xid 1 is unknown", kind, begin(durable))
                            .getCause());
            pages.recover();
            assertSame(
                    failure,
                    assertFails(Outcome.ABORTED, "xid 2 is aborted", kind, later)
                            .getCause());
            assertEquals(XidStatus.IN_PROGRESS, durable.transactions().status(1));
            assertEquals(0, durable.transactions().statistics().commits());
        }
        assertEquals(List.of("1:failing"), replayed(directory, 0));
    }

    @ParameterizedTest
    @EnumSource
    void noStatusReachesTheDiskIfItsRecordDoesNot(Kind kind) throws Exception {
        DurableTransactions<String> durable = open(directory, device);
        device.failWith(new IOException("worn out"));
        if (kind == Kind.ASYNCHRONOUSLY) {
            kind.commit(begin(durable), bytes("a"));
        } else {
            assertWornOut(assertFails(Outcome.UNKNOWN, "xid 1 is unknown", kind, begin(durable)));
        }
        assertWornOut(assertThrows(IOException.class, durable::sync));
        assertWornOut(assertThrows(IOException.class, durable::close));
        try (CommitLog statuses = CommitLog.openReadOnly(directory.resolve(DataDirectory.STATUSES))) {
            assertEquals(XidStatus.IN_PROGRESS, statuses.status(1), "LogFirst");
        }
    }

    @Test
    void aRecordMayHaveJustTheMostBytes() throws IOException {
        DurableTransactions.Builder<String> builder = small();
        builder.mostRecordBytes = 4;
        try (DurableTransactions<String> durable = builder.open(directory, 0, (xid, record) -> {})) {
            commit(durable, "four");
        }
        assertEquals(List.of("1:four"), replayed(directory, 0));
    }

    private static CommitFailedException assertFails(
            Outcome outcome, String cause, Kind kind, Transaction<?> transaction) {
        CommitFailedException failure =
                assertRefused(CommitFailedException.class, cause, () -> kind.commit(transaction, bytes("failing")));
        assertEquals(outcome, failure.outcome());
        return failure;
    }

    private void commitManyAndThen(DurableTransactions<String> durable, Background.Action dependant) throws Exception {
        List<CompletableFuture<?>> all = new ArrayList<>();
        for (int count = 0; count < MANY; count++) {
            all.add(begin(durable).commitWhenDurable(bytes("a")).thenRun(() -> assertDoesNotThrow(dependant::run)));
        }
        device.allowAll();
        all.forEach(CompletableFuture::join);
    }

    private static void assertWornOut(Throwable thrown) {
        Throwable root = thrown;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        assertEquals("worn out", root.getMessage());
    }

    private static Outcome outcomeOf(CompletableFuture<Long> future) {
        Throwable cause = assertThrows(CompletionException.class, future::join).getCause();
        return assertInstanceOf(CommitFailedException.class, cause).outcome();
    }
}
