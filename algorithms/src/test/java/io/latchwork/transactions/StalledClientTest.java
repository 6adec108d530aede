package io.latchwork.transactions;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.internal.Parker;
import io.latchwork.internal.Stopwatch;
import io.latchwork.procarray.ArrayWithItsLock;
import io.latchwork.procarray.Snapshot;
import io.latchwork.testing.Background;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

/** Waits for a client whose thread has stalled between two steps of one call. */
class StalledClientTest extends InMemory {
    private final Client<String> stalled = system.connect("stalled");
    private final Transaction<String> reader = stalled.begin();
    private final Client<String> builder = system.connect("builder");

    StalledClientTest() throws IOException {}

    /** Leaves the reader with a snapshot that it has yet to show, and returns a newer one. */
    private Snapshot stallInTheFirstSnapshot(Transaction<String> building) throws IOException {
        stalled.session.member.snapshot();
        write();
        return building.snapshot();
    }

    @Test
    void aWaitForASnapshotInTheMakingTimesOutOrIsInterrupted() throws Exception {
        Snapshot newer = stallInTheFirstSnapshot(builder.begin());
        assertFalse(builder.tryAwaitOlderSnapshots(newer, Duration.ZERO));
        assertFalse(builder.tryAwaitOlderSnapshots(newer, SHORT));
        Background<?> waiter = awaiting(newer);
        waiter.thread().interrupt();
        assertInstanceOf(InterruptedException.class, waiter.thrown());
    }

    @Test
    void aCancellationEndsAWaitForASnapshotInTheMaking() throws Exception {
        Transaction<String> building = builder.begin();
        Background<?> waiter = awaiting(stallInTheFirstSnapshot(building));
        building.cancel();
        assertInstanceOf(TransactionCancelledException.class, waiter.thrown());
    }

    @Test
    void aStopEndsAWaitForASnapshotInTheMaking() throws Exception {
        Background<?> waiter = awaiting(stallInTheFirstSnapshot(builder.begin()));
        assertSame(stop(), waiter.thrown().getCause());
    }

    @Test
    void aSnapshotThatTurnsOutNotToBeOlderEndsTheWait() throws Exception {
        Background<?> waiter = awaiting(stallInTheFirstSnapshot(builder.begin()));
        reader.snapshot();
        waiter.result();
    }

    @Test
    void aTimedWaitLooksAgainUntilTheSnapshotIsShown() throws Exception {
        Snapshot newer = stallInTheFirstSnapshot(builder.begin());
        Background<Boolean> waiter = Background.call(() -> builder.tryAwaitOlderSnapshots(newer, LONG))
                .asleep();
        reader.snapshot();
        assertTrue(waiter.result());
    }

    /** A waiter that spins could keep the carrier that the stalled thread needs. The interrupt allows just one round. */
    @Test
    @SuppressWarnings("deprecation") // JDK 17 has no threadId
    void aWaiterSleepsBetweenItsLooks() {
        stalled.session.endVxid();
        LongSupplier sleeps = () -> ManagementFactory.getThreadMXBean()
                .getThreadInfo(Thread.currentThread().getId())
                .getWaitedCount();
        for (Deadline deadline : List.of(Deadline.after(LONG), Deadline.NEVER)) {
            long before = sleeps.getAsLong();
            Thread.currentThread().interrupt();
            assertThrows(InterruptedException.class, () -> SessionWaits.forIdle(stalled.session, "test", deadline));
            assertTrue(sleeps.getAsLong() > before, "it went round without parking");
        }
    }

    @Test
    void aClientThatStallsAsItLeavesDoesNotTakeANewcomerOffTheRoster() throws Exception {
        Background<?> leaving;
        synchronized (system.roster) {
            leaving = Background.run(stalled::close);
            while (leaving.thread().getState() != Thread.State.BLOCKED) {
                assertFalse(leaving.isDone(), "it left without waiting for the roster");
                LockSupport.parkNanos(50_000);
            }
            begin("newcomer");
        }
        leaving.result();
        assertEquals(
                List.of("newcomer"),
                system.activity().stream().map(Activity::clientName).toList());
    }

    /** Nobody would ever open a gate that was shut so late. */
    @Test
    void aWaiterThatStallsUntilTheClientHasLeftHasNothingToWaitFor() throws Exception {
        Gate gate = stalled.session.gate;
        stalled.close();
        assertTrue(gate.awaitWhile(() -> true, builder.session.internals, "the client", Deadline.after(SHORT)));
    }

    @Test
    void aShutdownCanGiveUpOnAClientThatIsReleasingItsLocks() throws Exception {
        stalled.session.endVxid();
        assertFalse(system.tryShutdown(Duration.ZERO));
        assertFalse(system.tryShutdown(SHORT));
        Background<?> interrupted = Background.run(system::shutdown).asleep();
        interrupted.thread().interrupt();
        assertInstanceOf(InterruptedException.class, interrupted.thrown());
        Background<Boolean> patient =
                Background.call(() -> system.tryShutdown(LONG)).asleep();
        stalled.session.becomeIdle();
        assertTrue(patient.result());
    }

    @Test
    void aClientThatWaitsToEndItsXidStillShowsHowOldItsSnapshotIs() throws Exception {
        ArrayWithItsLock running = new ArrayWithItsLock();
        GroupCommit log = GroupCommit.builder(upTo -> upTo).build();
        Transactions<String> other =
                new Transactions<>(locks, log, statuses, running.array, new Stopwatch(Parker.system()));
        Client<String> asker = other.connect("asker");
        Transaction<String> writer = other.connect("writer").begin();
        writer.xid();
        Snapshot same = writer.snapshot();
        running.lock().lockShared();
        Background<?> ending = Background.waiting(writer::close);
        try {
            assertTrue(asker.tryAwaitOlderSnapshots(same, Duration.ZERO));
        } finally {
            running.lock().unlockShared();
        }
        ending.result();
    }

    private Background<?> awaiting(Snapshot snapshot) {
        return Background.run(() -> builder.awaitOlderSnapshots(snapshot)).asleep();
    }
}
