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
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.testing.Background;
import io.latchwork.transactions.HookedPages.Call;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import io.latchwork.wal.GatedDevice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointTest {
    @TempDir
    Path directory;

    @Test
    void itFreesSegmentsAndLeavesOutOpenAndLaterTransactions() throws IOException {
        long[] position = new long[1];
        try (DurableTransactions<String> durable = open(directory)) {
            Transaction<String> open = begin(durable);
            long inProgress = open.xid();
            long before = commit(durable, "x".repeat(10 * Durables.SEGMENT));
            durable.checkpoint(checkpoint -> {
                position[0] = checkpoint.position();
                open.commitDurably(bytes("open"));
                long later = commit(durable, "later");
                assertTrue(checkpoint.includes(before));
                assertFalse(checkpoint.includes(inProgress) || checkpoint.includes(later));
                assertEquals(inProgress, durable.transactions().oldestNeededXid());
            });
            assertEquals(4, durable.transactions().oldestNeededXid());
            assertFalse(Files.exists(directory.resolve("wal/0000000000000009.wal")));
        }
        assertEquals(List.of("1:open", "3:later"), replayed(directory, position[0]));
    }

    /** The asynchronous commit is logged after the position, and is visible before the checkpoint takes its snapshot. */
    @Test
    void itWaitsForACommitInFlightAndLeavesOutOneThatOvertookIt() throws Exception {
        GatedDevice device = new GatedDevice();
        try (DurableTransactions<String> durable = open(directory, device)) {
            CompletableFuture<Long> inFlight = begin(durable).commitWhenDurable(bytes("a"));
            device.awaitSync();
            Background<?> checkpointing = Background.waiting(() -> durable.checkpoint(checkpoint -> {
                assertTrue(checkpoint.includes(1));
                assertFalse(checkpoint.includes(2) || checkpoint.includes(3));
            }));
            Transaction<String> overtaking = begin(durable);
            overtaking.savepoint();
            assertEquals(3, overtaking.xid());
            overtaking.commitAsynchronously(bytes("b"));
            device.allowAll();
            checkpointing.result();
            assertEquals(1, inFlight.join());
        }
    }

    @Test
    void aThrowingCallbackLosesNothingWhetherOrNotItHadSaved() throws IOException {
        long[] position = new long[1];
        try (DurableTransactions<String> durable = open(directory)) {
            commit(durable, "a");
            assertRefused(
                    Error.class,
                    "mine",
                    () -> durable.checkpoint(checkpoint -> {
                        position[0] = checkpoint.position();
                        checkpoint.frozenBefore(checkpoint.horizon());
                        throw new AssertionError("mine");
                    }));
            commit(durable, "b");
            assertEquals(XidStatus.COMMITTED, durable.transactions().status(1));
            assertEquals(List.of(), durable.transactions().activity());
        }
        assertEquals(List.of("1:a", "2:b"), replayed(directory, 0));
        assertEquals(List.of("2:b"), replayed(directory, position[0]));
    }

    @Test
    void misuseIsRefused() throws Exception {
        DurableTransactions<String> durable = open(directory);
        AtomicReference<Checkpoint> kept = new AtomicReference<>();
        Background.run(() -> durable.checkpoint(checkpoint -> {
                    kept.set(checkpoint);
                    assertRefused(IllegalStateException.class, "cannot take another", () -> checkpoint(durable));
                    assertRefused(IllegalStateException.class, "cannot close", durable::close);
                    assertRefused(IllegalArgumentException.class, "horizon, 1: 2", () -> checkpoint.frozenBefore(2));
                    assertRefused(IllegalArgumentException.class, "-1", () -> checkpoint.frozenBefore(-1));
                }))
                .result();
        assertRefused(IllegalStateException.class, "is over", () -> kept.get().includes(1));
        assertRefused(IllegalStateException.class, "is over", () -> kept.get().frozenBefore(1));
        assertEquals(1, commit(durable, "a"));
        durable.close();
    }

    @Test
    void aSecondCheckpointAndACloseWaitTheirTurn() throws Exception {
        DurableTransactions<String> durable = open(directory);
        for (Background.Action other : List.<Background.Action>of(() -> checkpoint(durable), durable::close)) {
            AtomicReference<Background<?>> waiting = new AtomicReference<>();
            durable.checkpoint(checkpoint -> waiting.set(Background.waiting(other)));
            waiting.get().result();
        }
    }

    @Test
    void anIndexBuildDoesNotWaitForACheckpointThatWaitsForIt() throws Exception {
        try (DurableTransactions<String> durable = open(directory)) {
            Client<String> builder = durable.connect("builder");
            builder.lock("table", LockMode.SHARE_UPDATE_EXCLUSIVE);
            Background<?> checkpointing = Background.waiting(() -> durable.checkpoint(checkpoint -> {
                try (Transaction<String> freezer = begin(durable)) {
                    freezer.lock("table", LockMode.SHARE_UPDATE_EXCLUSIVE);
                } catch (DeadlockException | InterruptedException e) {
                    throw new AssertionError(e);
                }
            }));
            long later = commit(durable, "later");
            try (Transaction<String> scan = builder.begin()) {
                assertTrue(builder.tryAwaitOlderSnapshots(scan.snapshot(), Duration.ZERO));
            }
            assertEquals(later, durable.transactions().oldestNeededXid());
            builder.close();
            checkpointing.result();
        }
    }

    @Test
    void itsHorizonIsTheOldestXidThatAnyoneNeeds() throws IOException {
        try (DurableTransactions<String> durable = open(directory)) {
            commit(durable, "a");
            long oldest = begin(durable).xid();
            commit(durable, "b");
            durable.checkpoint(checkpoint -> {
                assertEquals(oldest, checkpoint.horizon());
                assertEquals(
                        "checkpoint at position " + checkpoint.position() + " with horizon 2", checkpoint.toString());
            });
        }
    }

    @Test
    void itWaitsForACommitWhoseOwnClientIsFlushing() throws Exception {
        GatedDevice device = new GatedDevice();
        try (DurableTransactions<String> durable = open(directory, device)) {
            Background<Long> client = Background.call(() -> commit(durable, "a"));
            Background<?> checkpointing;
            try {
                device.awaitSync();
                checkpointing =
                        Background.waiting(() -> durable.checkpoint(checkpoint -> assertTrue(checkpoint.includes(1))));
            } finally {
                device.allowAll();
            }
            checkpointing.result();
            assertEquals(1, client.result());
        }
    }

    @Test
    void afterAFailedWriteOfTheStatusesItNotesNothingAndCanBeRepeated() throws IOException {
        HookedPages pages = new HookedPages();
        long position;
        try (DurableTransactions<String> durable = pages.beneath(small()).open(directory, 0, (xid, record) -> {})) {
            commit(durable, "a");
            IOException failure = pages.failAt(Call.WRITE);
            assertSame(failure, assertThrows(IOException.class, () -> checkpoint(durable)));
            assertEquals(0, Controls.read(directory).statusesUpTo(), "StatusesMeetTheLog");
            durable.cursor(0).close();
            pages.recover();
            commit(durable, "b");
            position = checkpoint(durable);
            assertEquals(position, Controls.read(directory).statusesUpTo());
            commit(durable, "c");
        }
        assertEquals(List.of("3:c"), replayed(directory, position));
    }

    @Test
    void itKeepsTheLogIfItCannotNoteThePosition() throws IOException {
        HookedPages pages = new HookedPages();
        Path file = Controls.innerPath(directory);
        Path aside = directory.resolve("aside");
        try (DurableTransactions<String> durable = pages.beneath(small()).open(directory, 0, (xid, record) -> {})) {
            commit(durable, "a");
            pages.hook = call -> {
                pages.recover();
                Files.move(file, aside);
            };
            assertRefused(IOException.class, "removed while it was open", () -> checkpoint(durable));
            Files.move(aside, file);
        }
        assertEquals(List.of("1:a"), replayed(directory, 0));
    }

    @Test
    void oneThatIsRefusedHoldsNothingBack() throws IOException {
        HookedPages pages = new HookedPages();
        try (DurableTransactions<String> durable = pages.beneath(small()).open(directory, 0, (xid, record) -> {})) {
            Transaction<String> older = begin(durable);
            older.xid();
            pages.failAt(Call.READ);
            assertThrows(CommitFailedException.class, () -> commit(durable, "in doubt"));
            pages.recover();
            assertRefused(IOException.class, "stopped until recovery", () -> checkpoint(durable));
            older.close();
            assertEquals(2, durable.transactions().oldestNeededXid());
        }
        assertEquals(List.of("2:in doubt"), replayed(directory, 0));
    }
}
