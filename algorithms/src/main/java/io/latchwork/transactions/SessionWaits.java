package io.latchwork.transactions;

import static io.latchwork.transactions.Bulletin.IDLE;
import static io.latchwork.transactions.Bulletin.NONE;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.internal.Parker;
import io.latchwork.internal.Patience;
import io.latchwork.internal.SharedTable;
import io.latchwork.internal.Waits;
import io.latchwork.lazyvxid.Vxid;
import io.latchwork.lockmanager.LockStatus;
import io.latchwork.procarray.ProcArray;
import io.latchwork.procarray.Snapshot;
import io.latchwork.transactions.Bulletin.Count;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;

/**
 * The waits for what other clients do. Each is a wait for a lock, either a VXID or a {@link Gate}, and so takes part in
 * deadlock detection. Each returns whether it ended before its deadline.
 *
 * <p>No gate is opened when a client has taken its first snapshot, has begun, or has released its locks. A waiter that
 * finds it in the middle of such a step sleeps briefly and looks again. The step waits for no client's lock, but its thread
 * may be held up for long.
 *
 * <p><b>Invariants.</b> NoEarlyReturn: a wait for an xid succeeds only once every later snapshot shows it as finished.
 * NoOlderSnapshot: after a wait for older snapshots no other client has one, and none is pinned. That holds because a
 * snapshot taken later is never older, and because the pins are listed after the transactions that could pin one are done.
 * A checkpoint's pin is left out, because its callback may wait for the waiter's locks, in a cycle that nothing would see.
 */
final class SessionWaits {
    private static final long PAUSE_NANOS = 1_000_000;

    private SessionWaits() {}

    static boolean forXid(Session<?> waiter, long xid, Deadline deadline)
            throws IOException, DeadlockException, InterruptedException {
        start(waiter);
        Transactions<?> system = waiter.system;
        ProcArray running = system.running;
        OptionalInt number = running.isRunning(xid) ? running.memberRunning(xid) : OptionalInt.empty();
        Session<?> owner = number.isPresent() ? system.roster.find(number.getAsInt()) : null;
        if (owner == null) { // the xid has finished, or it is in doubt and everything has stopped
            return end(waiter, true);
        }
        if (owner == waiter) {
            throw new IllegalArgumentException(waiter + " cannot wait for its own xid " + xid);
        }
        long began = system.clock.exact();
        try {
            return end(
                    waiter,
                    owner.gate.awaitWhile(() -> running.isRunning(xid), waiter.internals, "xid " + xid, deadline));
        } finally {
            waiter.bulletin.add(Count.XID_WAITS, 1);
            waiter.bulletin.add(Count.XID_WAIT_NANOS, system.clock.exact() - began);
        }
    }

    static boolean forOlderTransactions(Session<?> waiter, Deadline deadline)
            throws IOException, DeadlockException, InterruptedException {
        start(waiter);
        Vxid own = waiter.backend.vxid().orElse(null);
        List<LockStatus<Vxid>> rows = waiter.system.locks.vxidStatus();
        for (LockStatus<Vxid> row : rows) {
            if (!row.key().equals(own) && !forVxid(waiter, row.key(), deadline.nanosLeft())) {
                return end(waiter, false);
            }
        }
        return end(waiter, true);
    }

    static <K> boolean forHolders(Session<K> waiter, K key, LockMode mode, long nanos)
            throws IOException, DeadlockException, InterruptedException {
        start(waiter);
        if (nanos != SharedTable.FOREVER) {
            return end(waiter, waiter.backend.tryAwaitConflicting(key, mode, Duration.ofNanos(nanos)));
        }
        waiter.backend.awaitConflicting(key, mode);
        return end(waiter, true);
    }

    static boolean forOlderSnapshots(Session<?> waiter, Snapshot snapshot, Deadline deadline)
            throws IOException, DeadlockException, InterruptedException {
        long rank = Bulletin.rankOf(snapshot);
        start(waiter);
        String description = "a snapshot older than " + snapshot;
        for (Session<?> other : waiter.system.roster.list()) {
            if (other != waiter && !forOlderSnapshotOf(other, waiter, rank, description, deadline)) {
                return end(waiter, false);
            }
        }
        for (PinnedSnapshot pin : waiter.system.horizon.pins()) {
            if (pin.isAwaited
                    && Bulletin.rankOf(pin.snapshot()) < rank
                    && !pin.gate.awaitWhile(() -> true, waiter.internals, description, deadline)) {
                return end(waiter, false);
            }
        }
        return end(waiter, true);
    }

    /** Waits, on any thread, until a session has been idle. It needs no client, and is ended by a close but not by a stop. */
    static boolean forIdle(Session<?> session, String waiterName, Deadline deadline) throws InterruptedException {
        Waits.Party waiter = Waits.outsider(session.system.locks, waiterName);
        try {
            BooleanSupplier willOpenGate = () -> isStillAwaited(session) && session.internals.isInTransaction();
            while (session.gate.awaitWhile(willOpenGate, waiter, "the end of a transaction", deadline)) {
                if (!isStillAwaited(session)) {
                    return true;
                }
                if (!pause(session, deadline)) { // it is beginning, or releasing its locks
                    return false;
                }
            }
            return false;
        } catch (DeadlockException e) {
            throw new AssertionError("nobody waits for one who holds nothing", e);
        }
    }

    private static boolean forOlderSnapshotOf(
            Session<?> other, Session<?> waiter, long rank, String description, Deadline deadline)
            throws IOException, DeadlockException, InterruptedException {
        BooleanSupplier showsOlder = () -> holdsOlder(other, rank, /* ifUnknown= */ false);
        while (other.gate.awaitWhile(showsOlder, waiter.internals, description, deadline)) {
            if (!holdsOlder(other, rank, /* ifUnknown= */ true)) {
                return true;
            }
            waiter.refuseIfStoppedOrCancelled();
            if (!pause(other, deadline)) {
                return false;
            }
        }
        return false;
    }

    /** The VXID is read first, because ending it is the volatile write that precedes the opening of the gate. */
    private static boolean holdsOlder(Session<?> session, long rank, boolean ifUnknown) {
        if (session.internals.isInTransaction() && session.bulletin.phase() != IDLE) {
            long oldest = session.bulletin.shownRank();
            if (oldest != NONE) {
                return oldest < rank;
            }
            if (!session.member.holdsSnapshot()) {
                return false;
            }
            return ifUnknown; // it is in the middle of taking its first, which may be older
        }
        return false;
    }

    private static boolean isStillAwaited(Session<?> session) {
        if (!isBusy(session)) {
            return false;
        }
        if (session.system.roster.isClosed()) {
            throw DataDirectory.closed();
        }
        return true;
    }

    private static boolean isBusy(Session<?> session) {
        return session.bulletin.phase() != IDLE;
    }

    /** Gives a session time to finish a step. Returns false, without sleeping, once the deadline has passed. */
    private static boolean pause(Session<?> awaited, Deadline deadline) throws InterruptedException {
        long nanos = deadline.nanosLeft();
        if (nanos == 0) {
            return false;
        }
        Parker.system().parkNanos(awaited, nanos == SharedTable.FOREVER ? PAUSE_NANOS : Math.min(nanos, PAUSE_NANOS));
        Patience.refuseIfInterrupted();
        return true;
    }

    private static boolean forVxid(Session<?> waiter, Vxid vxid, long nanos)
            throws DeadlockException, InterruptedException {
        if (nanos != SharedTable.FOREVER) {
            return waiter.backend.tryAwaitEnd(vxid, Duration.ofNanos(nanos));
        }
        waiter.backend.awaitEnd(vxid);
        return true;
    }

    private static void start(Session<?> waiter) throws IOException, InterruptedException {
        waiter.requireUsable();
        Patience.refuseIfInterrupted();
        waiter.refuseIfStoppedOrCancelled();
    }

    /** A stop or a cancellation may be what ended the wait. */
    private static boolean end(Session<?> waiter, boolean inTime) throws IOException {
        waiter.refuseIfStoppedOrCancelled();
        return inTime;
    }
}
