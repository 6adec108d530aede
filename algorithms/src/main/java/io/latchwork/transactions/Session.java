package io.latchwork.transactions;

import static io.latchwork.transactions.Bulletin.ACTIVE;
import static io.latchwork.transactions.Bulletin.CANCELLED;
import static io.latchwork.transactions.Bulletin.COMMITTING;
import static io.latchwork.transactions.Bulletin.IDLE;
import static io.latchwork.transactions.Bulletin.NONE;

import io.latchwork.LockWait;
import io.latchwork.internal.Headroom;
import io.latchwork.internal.Waits;
import io.latchwork.lockmanager.Backend;
import io.latchwork.procarray.ProcArray;
import io.latchwork.procarray.Snapshot;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state behind one client and its present transaction, which is named by a serial number. Its thread alone uses it,
 * except where a method says otherwise. While the phase is COMMITTING the client is refused, so another thread may finish
 * the transaction, and {@link #becomeIdle} hands the session back.
 *
 * <p><b>Cancelling.</b> The canceller changes the phase of one serial number (K1) and wakes the backend (K2). Every wait
 * tests the phase before it begins, once it has queued, and when it ends. OnlyItsOwn: a cancellation never reaches a later
 * transaction, because nothing of it outlasts the phase.
 *
 * <p>A transaction that only reads writes no field here, since another client's object may share the cache line.
 *
 * @param <K> the type of a lock's key
 */
final class Session<K> {
    private static final long[] NO_SUBXIDS = {};

    final Transactions<K> system;
    final Backend<K> backend;
    final Waits.Internals<K> internals;
    final ProcArray.Member member;
    final int number;
    final Bulletin bulletin = Bulletin.create();
    /** Opened whenever an xid ends or the snapshots are released. */
    final Gate gate;

    @Nullable
    Savepoints<K> savepoints;

    /** Its xid has an unknown outcome, and so never leaves the ProcArray. */
    boolean inDoubt;

    /** Its latest commit to a directory, which may be in flight. */
    volatile @Nullable LoggedCommit lastCommit;

    private final Roster roster;
    private final AgeClock clock;
    private long batchBegan;
    private boolean closed;

    Session(Transactions<K> system, Backend<K> backend, ProcArray.Member member) {
        this.system = system;
        this.backend = backend;
        this.member = member;
        roster = system.roster;
        clock = system.clock;
        number = member.number();
        internals = Waits.internalsOf(backend);
        gate = new Gate(internals, number);
        internals.cancelWaitsWhile(this::mustStopWaiting);
    }

    long nextSerial() {
        return Bulletin.serialOf(bulletin.state()) + 1;
    }

    void begin(long serial) throws IOException {
        roster.refuseIfStopped();
        int phase = bulletin.phase(); // only once, since another thread may be ending a commit
        if (closed || phase != IDLE) {
            requireUsable(phase);
            throw new IllegalStateException(
                    this + " is already in transaction " + backend.vxid().orElseThrow());
        }
        roster.refuseIfShuttingDown();
        long now = clock.recent();
        if (serial % AgeClock.BATCH == 0) {
            Headroom.forOperation();
            clock.noteBatch(now - batchBegan);
            batchBegan = now;
        }
        internals.requireReady(); // before B1 counts a transaction; it also checks for the stack to take B1 back
        bulletin.begin(serial, now); // B1
        try {
            roster.refuseIfShuttingDown(); // B2
            internals.begin();
        } catch (Throwable e) {
            bulletin.becomeIdle();
            throw e;
        }
    }

    /** Returns whether that transaction has begun, and has neither ended nor started to commit. */
    boolean isOpen(long serial) {
        long state = bulletin.state();
        int phase = Bulletin.phaseOf(state);
        return Bulletin.serialOf(state) == serial && (phase == ACTIVE || phase == CANCELLED);
    }

    boolean isActive(long serial) {
        return bulletin.state() == Bulletin.stateOf(serial, ACTIVE);
    }

    /** Any thread may call this. */
    boolean isCancelled(long serial) {
        return bulletin.state() == Bulletin.stateOf(serial, CANCELLED);
    }

    void requireOpen(long serial) {
        if (!isOpen(serial)) {
            throw new IllegalStateException("this transaction of " + this + " has ended");
        }
    }

    /** Throws if the client is closed, or another thread is in the middle of a wait or a commit for it. */
    void requireUsable() {
        requireUsable(bulletin.phase());
    }

    private void requireUsable(int phase) {
        if (phase == COMMITTING) {
            throw new IllegalStateException(this + " is busy until its commit has finished");
        }
        internals.requireReady();
    }

    void refuseIfStoppedOrCancelled() throws IOException {
        roster.refuseIfStopped();
        int phase = bulletin.phase();
        if (phase == CANCELLED) {
            throw cancellation();
        }
        if (phase == IDLE && roster.isClosed()) { // closing has cancelled every transaction
            throw DataDirectory.closed();
        }
    }

    /** Returns whether {@link #refuseIfStoppedOrCancelled} would throw. Any thread may call this. */
    private boolean mustStopWaiting() {
        if (roster.failure() != null) {
            return true;
        }
        int phase = bulletin.phase();
        return phase == CANCELLED || (phase == IDLE && roster.isClosed());
    }

    TransactionCancelledException cancellation() {
        return new TransactionCancelledException(toString());
    }

    /** Any thread may call this. It allocates nothing. */
    boolean cancel(long serial) {
        Headroom.forOperation();
        if (bulletin.leaveActive(serial, CANCELLED)) { // K1
            internals.wakeIfCancelled(); // K2
            roster.countCancellation();
            return true;
        }
        return false;
    }

    /** Any thread may call this. */
    List<LockWait> blockers() {
        return system.locks.blockersOf(backend);
    }

    /** Returns the xid of the whole transaction, or {@link Bulletin#NONE}. */
    long topXid() {
        return bulletin.xid();
    }

    /** Like {@link #topXid}, but assigns one if there is none. */
    long assignTopXid() {
        long xid = member.xid();
        bulletin.showXid(xid);
        return xid;
    }

    long currentXid() {
        long top = assignTopXid();
        return system.commits.reserved(savepoints == null ? top : savepoints.currentXid(top));
    }

    /** Returns the subxids that were not rolled back, in ascending order. It allocates only if there was a savepoint. */
    long[] subxids() {
        return savepoints == null ? NO_SUBXIDS : savepoints.subxids();
    }

    boolean isOwn(long xid) {
        return (xid == topXid() && xid != NONE) || (savepoints != null && savepoints.contains(xid));
    }

    Savepoint savepoint(long serial) {
        internals.requireReady();
        if (savepoints == null) {
            savepoints = new Savepoints<>(this, serial);
        }
        return savepoints.add();
    }

    Snapshot snapshot() {
        if (bulletin.rank() != NONE) {
            return member.snapshot();
        }
        Headroom.forTransaction(); // to release it again
        try {
            Snapshot first = member.snapshot();
            bulletin.showSnapshot(first);
            return first;
        } catch (Throwable e) {
            releaseSnapshots(); // or it would seem for good to be in the middle of taking one
            throw e;
        }
    }

    /** Returns whether the transaction keeps the horizon from passing a snapshot. */
    boolean covers(Snapshot snapshot) {
        long xmin = bulletin.xmin();
        return xmin != NONE && xmin <= snapshot.xmin();
    }

    void releaseSnapshots() {
        Headroom.forOperation();
        member.releaseSnapshots();
        bulletin.clearSnapshotEarly();
        gate.open();
    }

    PinnedSnapshot pin(Snapshot snapshot) {
        Headroom.forOperation();
        if (!covers(snapshot) || Bulletin.rankOf(snapshot) < bulletin.rank()) {
            throw new IllegalArgumentException("snapshot " + snapshot + " cannot be pinned, because the transaction of "
                    + this + " did not take it or has released it");
        }
        PinnedSnapshot pin = new PinnedSnapshot(system, backend.name(), snapshot, true);
        system.horizon.add(pin);
        return pin;
    }

    /** Throws, before anything has changed, if the stack is short or the client's own thread is in the middle of a wait. */
    void prepareToEnd() {
        Headroom.forTransaction();
        internals.requireReady();
    }

    /** Returns false if the transaction has been cancelled. Otherwise it no longer can be, and counts as ended. */
    boolean startCommitting() {
        return bulletin.leaveActive(Bulletin.serialOf(bulletin.state()), COMMITTING);
    }

    /** Returns once a commit to a directory that was in flight has ended. Any thread may call this. */
    void settleLastCommit() {
        LoggedCommit commit = lastCommit;
        if (commit != null) {
            commit.settle();
        }
    }

    void leaveProcArray() {
        if (inDoubt) {
            member.releaseSnapshots();
        } else {
            member.end();
        }
        bulletin.clearSnapshot();
    }

    void endVxid() {
        backend.end();
        gate.open();
    }

    void unlockAll() {
        internals.unlockAllUnkept();
    }

    void becomeIdle() {
        if (savepoints != null) {
            savepoints = null;
        }
        bulletin.becomeIdle();
    }

    void close() throws IOException {
        if (closed) {
            return;
        }
        Headroom.forTransaction();
        settleLastCommit();
        requireUsable();
        closed = true;
        try {
            if (bulletin.phase() != IDLE) {
                system.commits.abort(this);
            }
        } finally {
            gate.retire();
            roster.remove(this);
            if (!inDoubt) {
                member.close();
            }
            backend.close();
        }
    }

    @Override
    public String toString() {
        return backend.toString();
    }
}
