package io.latchwork.transactions;

import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.procarray.Snapshot;
import io.latchwork.testing.Background;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** Which snapshots a transaction may use and pin, and which of them others wait for. */
class HeldSnapshotsTest extends InMemory {
    @Test
    void theOldestSnapshotCountsUntilAllAreReleased() throws Exception {
        Client<String> builder = system.connect("builder");
        Transaction<String> reader = begin("reader");
        Snapshot first = reader.snapshot();
        long xid = write();
        Snapshot second = reader.snapshot();
        assertEquals(List.of(false, true), List.of(reader.isVisible(xid, first), reader.isVisible(xid, second)));
        assertTrue(builder.tryAwaitOlderSnapshots(first, Duration.ZERO));
        assertFalse(builder.tryAwaitOlderSnapshots(second, Duration.ZERO));
        reader.pin(first).close();
        reader.pin(second).close();
        reader.releaseSnapshots();
        assertEquals(OptionalLong.empty(), system.activity().get(0).snapshotXmin());
        assertTrue(builder.tryAwaitOlderSnapshots(second, Duration.ZERO));
    }

    @Test
    void releasingWakesAWaiterWhileTheTransactionGoesOn() throws Exception {
        Transaction<String> reader = begin("reader");
        reader.snapshot();
        write();
        Client<String> builder = system.connect("builder");
        Snapshot newer = builder.begin().snapshot();
        Background<?> waiter =
                Background.run(() -> builder.awaitOlderSnapshots(newer)).asleep();
        reader.releaseSnapshots();
        assertEquals(List.of(), builder.blockers());
        waiter.result();
    }

    @Test
    void aClientWaitsForItsOwnPinsButNotForItsOwnSnapshots() throws Exception {
        Client<String> client = system.connect("builder");
        Transaction<String> own = client.begin();
        Snapshot older = own.snapshot();
        write();
        Snapshot newer = own.snapshot();
        own.pin(newer);
        assertTrue(client.tryAwaitOlderSnapshots(newer, Duration.ZERO));
        PinnedSnapshot pin = own.pin(older);
        assertFalse(client.tryAwaitOlderSnapshots(newer, Duration.ZERO));
        assertSame(older, pin.snapshot());
        assertEquals("snapshot 1:1: pinned by builder", pin.toString());
    }

    @Test
    void anOlderSnapshotCannotBePinnedAlthoughItHasTheSameXmin() throws Exception {
        begin("long writer").xid();
        Snapshot older = begin("other").snapshot();
        write();
        Transaction<String> pinner = begin("pinner");
        assertEquals(older.xmin(), pinner.snapshot().xmin());
        assertRefused(IllegalArgumentException.class, "cannot be pinned", () -> pinner.pin(older));
    }

    @Test
    void aBorrowedSnapshotIsRefusedOnceNobodyHoldsItEvenIfNobodyAskedForTheHorizon() throws Exception {
        Transaction<String> lender = begin("lender");
        Snapshot stale = lender.snapshot();
        long xid = write();
        Transaction<String> borrower = begin("borrower");
        borrower.snapshot();
        lender.close();
        assertRefused(IllegalArgumentException.class, "outlived", () -> borrower.isVisible(xid, stale));
    }

    @Test
    void ownChangesAreVisibleAndThoseOfOtherRunningTransactionsAreNot() throws Exception {
        Transaction<String> writer = begin("writer");
        long top = writer.xid();
        long others = begin("other").xid();
        Snapshot snapshot = writer.snapshot();
        List<Long> own = new ArrayList<>(List.of(top));
        for (int depth = 0; depth < 20; depth++) {
            writer.savepoint();
            own.add(writer.xid());
        }
        for (long xid = 0; xid < others + 25; xid++) {
            assertEquals(own.contains(xid), writer.isVisible(xid, snapshot), "xid " + xid);
        }
        assertEquals(
                own.subList(1, own.size()),
                Arrays.stream(writer.subxids()).boxed().toList());
    }
}
