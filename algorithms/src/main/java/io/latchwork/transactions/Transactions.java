package io.latchwork.transactions;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.internal.Headroom;
import io.latchwork.internal.Patience;
import io.latchwork.internal.Waits;
import io.latchwork.lazyvxid.Vxid;
import io.latchwork.lockmanager.Backend;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.lockmanager.LockStatus;
import io.latchwork.procarray.ProcArray;
import io.latchwork.procarray.Snapshot;
import io.latchwork.transactions.CommitFailedException.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A lock manager, a group commit, a commit log and a ProcArray, used in PostgreSQL's order. The data and the format of
 * the write-ahead log are the caller's. This class is safe for any thread; it owns nothing that needs closing.
 *
 * <p>A commit ends as committed, aborted or unknown. The first <b>unknown</b> one stops everything: its xid stays in
 * progress, no later commit is logged, and {@code begin} and every wait, also one that has begun, throw an {@link
 * IOException} with its cause. To go on, recover from the log and make a new instance.
 *
 * <p><b>Protocol.</b> Beginning takes a VXID and nothing else; the xid comes on first need. A commit appends its record
 * (C1), waits until that is durable (C2), sets the commit log (C3), leaves the ProcArray (C4), ends the VXID (C5) and
 * releases the locks (C6). An abort starts at C3, and a transaction with no xid at C4. If C1, C2 or C3 throws, the
 * failure is published (F1), the waits of all clients are cancelled (F2) and the commit goes on at C5. A wait looks for
 * a failure before it begins, in case its client connected after F2, and again when it ends. A question about an xid asks the ProcArray or a snapshot (Q1)
 * and only <b>then</b> the commit log (Q2).
 *
 * <p><b>Invariants.</b> DurableFirst: what is shown as committed is durable. OneStory: once anyone is told that a
 * transaction has finished, every later snapshot agrees. VisibleBeforeWake: whoever waited for a transaction or its lock
 * sees its outcome, or hears of the failure. UnknownStaysOpen: an unknown outcome is never recorded or shown as aborted.
 * NobodyWaitsAfterAStop. NoStaleAnswer: a snapshot is refused once the horizon has passed it.
 *
 * <p><b>Errors.</b> Ending a transaction first checks for stack, and changes nothing if that overflows. F1, F2 and C4 to C6
 * allocate nothing, so a transaction that runs out of memory still ends.
 *
 * <p><b>Linearization point.</b> Committing and aborting: C4. So commits may become visible in another order than
 * that of their records, unless they share a lock.
 *
 * <p><b>Ordering.</b> That of the parts. All that a transaction did happens-before any answer that shows it as
 * finished. The failure is volatile; release and acquire would do, but it is written once and x86 reads it the same way.
 *
 * @param <K> the type of a lock's key
 */
public final class Transactions<K> {
    /** Appends a commit record to the log that the {@link GroupCommit} flushes. */
    @FunctionalInterface
    public interface CommitRecord {
        /**
         * Appends the record and returns the position of its end. It must not use the transaction or its client.
         *
         * @throws IOException like anything else that it throws, makes the outcome unknown; so prepare the bytes
         *     beforehand
         */
        long append(long xid) throws IOException;
    }

    private static final long NO_XID = 0;

    private final LockManager<K> locks;
    private final GroupCommit log;
    private final CommitLog statuses;
    private final ProcArray running;
    private volatile @Nullable Throwable failure;
    /** The highest answer of {@link #oldestNeededXid}. The ProcArray's own may fall again. */
    private final AtomicLong horizon = new AtomicLong();

    private final Object clientsMutex = new Object();
    private @Nullable Client<K> newestClient; // under the mutex, as are the clients' links

    Transactions(LockManager<K> locks, GroupCommit log, CommitLog statuses, ProcArray running) {
        this.locks = locks;
        this.log = log;
        this.statuses = statuses;
        this.running = running;
    }

    /**
     * Starts, or restarts after recovery. Recovery must have set every commit that it found in {@code statuses}; any
     * other xid of an earlier run then counts as aborted.
     *
     * @param locks its limit on backends is the limit on clients
     * @param log after recovery, built {@link GroupCommit.Builder#startingAt starting at} the end of the log
     * @param statuses used by no other instance
     * @param lastXid the highest xid in the log or in the caller's data, or zero. Those in {@code statuses} are skipped
     *     too.
     * @throws IOException if the commit log cannot be read
     */
    public static <K> Transactions<K> start(LockManager<K> locks, GroupCommit log, CommitLog statuses, long lastXid)
            throws IOException {
        Objects.requireNonNull(log, "log");
        if (lastXid < 0 || lastXid == Long.MAX_VALUE) {
            throw new IllegalArgumentException("the last xid must be from 0 to 2^63 - 2: " + lastXid);
        }
        long firstXid = Math.max(lastXid + 1, statuses.firstUnusedXid());
        return new Transactions<>(locks, log, statuses, new ProcArray(locks.maxBackends(), firstXid));
    }

    /**
     * Connects a client, which the caller must close. The name is for listings and messages.
     *
     * @throws IllegalStateException at once, if the lock manager is at its limit of backends
     */
    public Client<K> connect(String name) {
        Headroom.forTransaction();
        Backend<K> backend = locks.connect(name);
        ProcArray.Member member = null;
        try {
            member = running.connect();
            Client<K> client = new Client<>(this, backend, member);
            link(client);
            return client;
        } catch (Throwable e) {
            if (member != null) {
                member.close();
            }
            backend.close();
            throw e;
        }
    }

    /**
     * Returns COMMITTED or ABORTED if every later snapshot will show the xid as finished, and else IN_PROGRESS. It
     * waits for no transaction. All that a finished one did happens-before the return.
     *
     * @throws IOException if the commit log cannot be read; the call may be repeated
     */
    public XidStatus status(long xid) throws IOException {
        if (running.isRunning(xid)) { // Q1
            return XidStatus.IN_PROGRESS;
        }
        return statuses.didCommit(xid) ? XidStatus.COMMITTED : XidStatus.ABORTED; // Q2
    }

    /**
     * Returns the horizon: an xid such that every snapshot in use, and every later one, shows all below it as finished.
     * Rows may still be marked with those xids, so freeze them before {@link CommitLog#truncateBefore}.
     */
    public long oldestNeededXid() {
        long oldest = running.oldestNeededXid();
        long highest = horizon.get();
        while (highest < oldest && !horizon.compareAndSet(highest, oldest)) {
            highest = horizon.get();
        }
        return Math.max(highest, oldest);
    }

    private void link(Client<K> client) {
        synchronized (clientsMutex) {
            client.older = newestClient;
            if (newestClient != null) {
                newestClient.newer = client;
            }
            newestClient = client;
        }
    }

    private void unlink(Client<K> client) {
        synchronized (clientsMutex) {
            if (client.older != null) {
                client.older.newer = client.newer;
            }
            if (client.newer != null) {
                client.newer.older = client.older;
            } else {
                newestClient = client.older;
            }
            client.older = null;
            client.newer = null;
        }
    }

    private void stop(Throwable cause) {
        synchronized (clientsMutex) {
            if (failure == null) {
                failure = cause; // F1
                for (Client<K> client = newestClient; client != null; client = client.older) {
                    Waits.cancel(client.backend); // F2
                }
            }
        }
    }

    private void refuseIfStopped() throws IOException {
        Throwable cause = failure;
        if (cause != null) {
            throw new IOException("stopped until recovery, because a commit has an unknown outcome: " + cause, cause);
        }
    }

    /**
     * A backend that runs one transaction after another. <b>One thread uses it at a time</b>, and a hand-over between
     * threads needs a happens-before edge, as a queue of idle clients gives.
     *
     * @param <K> the type of a lock's key
     */
    public static final class Client<K> implements AutoCloseable {
        private final Transactions<K> system;
        private final Backend<K> backend;
        private final ProcArray.Member member;
        private long xid;
        private boolean inDoubt;
        private boolean closed;
        private @Nullable Client<K> older;
        private @Nullable Client<K> newer;

        private Client(Transactions<K> system, Backend<K> backend, ProcArray.Member member) {
            this.system = system;
            this.backend = backend;
            this.member = member;
        }

        /**
         * Begins a transaction, which the caller must close. Never waits.
         *
         * @throws IOException if a commit with an unknown outcome has stopped everything
         * @throws IllegalStateException if the last one is still open, or the client is closed
         */
        public Transaction<K> begin() throws IOException {
            system.refuseIfStopped();
            Transaction<K> transaction = new Transaction<>(this);
            backend.begin();
            return transaction;
        }

        /**
         * Waits until every other transaction that had begun before the call has ended, whether or not it has an xid.
         * All that they did happens-before the return.
         *
         * @throws IOException if a commit with an unknown outcome has stopped everything
         * @throws DeadlockException if this wait is the victim of a deadlock
         * @throws InterruptedException if interrupted, or the flag is set on entry
         */
        public void awaitOlderTransactions() throws IOException, DeadlockException, InterruptedException {
            for (Vxid other : others()) {
                backend.awaitEnd(other);
            }
            system.refuseIfStopped();
        }

        /**
         * Like {@link #awaitOlderTransactions()}, and returns whether all ended in time. Zero means one look.
         *
         * @throws IOException if a commit with an unknown outcome has stopped everything
         * @throws DeadlockException if this wait is the victim of a deadlock
         * @throws InterruptedException if interrupted, or the flag is set on entry
         */
        public boolean tryAwaitOlderTransactions(Duration timeout)
                throws IOException, DeadlockException, InterruptedException {
            long nanos = Patience.nanos(timeout);
            long start = System.nanoTime();
            for (Vxid other : others()) {
                if (!backend.tryAwaitEnd(other, Duration.ofNanos(nanos - (System.nanoTime() - start)))) {
                    system.refuseIfStopped();
                    return false;
                }
            }
            system.refuseIfStopped();
            return true;
        }

        /** Aborts an open transaction and frees the client's place. Closing again does nothing. */
        @Override
        public void close() throws IOException {
            if (closed) {
                return;
            }
            Headroom.forTransaction();
            boolean open = Waits.isInTransaction(backend);
            closed = true;
            try {
                if (open) {
                    abort();
                }
            } finally {
                system.unlink(this);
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

        private List<Vxid> others() throws IOException, InterruptedException {
            Vxid own = backend.vxid().orElse(null);
            Patience.refuseIfInterrupted();
            system.refuseIfStopped();
            return system.locks.vxidStatus().stream()
                    .map(LockStatus::key)
                    .filter(vxid -> !vxid.equals(own))
                    .toList();
        }

        private void commit(CommitRecord record) throws CommitFailedException {
            long own = xid;
            if (own == NO_XID) {
                finish();
                return;
            }
            Throwable earlier = system.failure;
            if (earlier != null) {
                throw abortAfter(earlier);
            }
            try {
                long position = record.append(own); // C1
                system.log.awaitDurable(position); // C2
                system.statuses.setStatus(own, XidStatus.COMMITTED); // C3
            } catch (Throwable cause) {
                inDoubt = true;
                system.stop(cause);
                throw new CommitFailedException(own, Outcome.UNKNOWN, cause);
            } finally {
                finish();
            }
        }

        private CommitFailedException abortAfter(Throwable earlier) {
            long own = xid;
            Exception unrecorded = null;
            try {
                abort();
            } catch (IOException | RuntimeException e) {
                unrecorded = e;
            }
            CommitFailedException refusal = new CommitFailedException(own, Outcome.ABORTED, earlier);
            if (unrecorded != null) {
                refusal.addSuppressed(unrecorded);
            }
            return refusal;
        }

        private void abort() throws IOException {
            try {
                if (xid != NO_XID) {
                    system.statuses.setStatus(xid, XidStatus.ABORTED); // C3
                }
            } finally {
                finish(); // an xid that has finished without committing is aborted, recorded or not
            }
        }

        private void finish() {
            if (xid != NO_XID) { // so that a reader never writes to a cache line that another client may share
                xid = NO_XID;
            }
            if (!inDoubt) {
                member.end(); // C4
            }
            backend.end(); // C5
            backend.unlockAll(); // C6
        }
    }

    /**
     * One transaction, used by its client's thread. Closing it aborts it unless it has committed. Once it has ended,
     * its other methods throw {@link IllegalStateException}.
     *
     * @param <K> the type of a lock's key
     */
    public static final class Transaction<K> implements AutoCloseable {
        private final Client<K> client;
        private boolean ended;
        /** The xmin of its first snapshot, which the horizon cannot pass until it ends. */
        private long heldXmin = Long.MAX_VALUE;

        private @Nullable Snapshot lastBorrowed;

        private Transaction(Client<K> client) {
            this.client = client;
        }

        /**
         * Takes a lock until the transaction ends, in order of arrival as {@link Backend#lock(Object, LockMode)} does.
         * Take it <b>before</b> the snapshot that is to see what its last holder did.
         *
         * @throws IOException if a commit with an unknown outcome has stopped everything
         * @throws DeadlockException if this request is the victim of a deadlock; close the transaction and try again
         * @throws InterruptedException if interrupted, or the flag is set on entry
         */
        public void lock(K key, LockMode mode) throws IOException, DeadlockException, InterruptedException {
            open().system.refuseIfStopped();
            client.backend.lock(key, mode);
            client.system.refuseIfStopped(); // the wait was cancelled, or the last holder is the one in doubt
        }

        /**
         * Like {@link #lock}, but never queues, and returns whether it was granted.
         *
         * @throws IOException if a commit with an unknown outcome has stopped everything
         */
        public boolean tryLock(K key, LockMode mode) throws IOException {
            boolean granted = open().backend.tryLock(key, mode);
            client.system.refuseIfStopped();
            return granted;
        }

        /**
         * Like {@link #lock}, and returns whether it was granted within the timeout.
         *
         * @throws IOException if a commit with an unknown outcome has stopped everything
         * @throws DeadlockException if this wait is the victim of a deadlock
         * @throws InterruptedException if interrupted, or the flag is set on entry
         */
        public boolean tryLock(K key, LockMode mode, Duration timeout)
                throws IOException, DeadlockException, InterruptedException {
            open().system.refuseIfStopped();
            boolean granted = client.backend.tryLock(key, mode, timeout);
            client.system.refuseIfStopped();
            return granted;
        }

        /**
         * Takes a new snapshot, which may be used until the transaction ends. It waits for no transaction, and all that
         * the finished ones did happens-before the return.
         */
        public Snapshot snapshot() {
            Snapshot snapshot = open().member.snapshot();
            heldXmin = Math.min(heldXmin, snapshot.xmin());
            return snapshot;
        }

        /** Returns the xid with which to mark its changes, and assigns one if it has none. */
        public long xid() {
            open().xid = client.member.xid();
            return client.xid;
        }

        /**
         * Returns whether changes marked with an xid show in a snapshot: its own do, and those committed before it. It
         * waits only to read a page of the commit log.
         *
         * @throws IOException if the commit log cannot be read; the call may be repeated
         * @throws IllegalArgumentException if the xid was truncated; or if the snapshot is another transaction's and
         *     {@link Transactions#oldestNeededXid} has passed it, so that the rows which it needs may be gone
         */
        public boolean isVisible(long xid, Snapshot snapshot) throws IOException {
            open();
            if (snapshot.xmin() < heldXmin) {
                refuseIfPassed(snapshot);
            }
            if (xid == client.xid && xid != NO_XID) {
                return true;
            }
            return !snapshot.isRunning(xid) // Q1
                    && client.system.statuses.didCommit(xid); // Q2
        }

        /**
         * Commits, and returns once that is durable and visible. It waits for a flush as
         * {@link GroupCommit#awaitDurable(long)} does, ignoring interrupts and keeping the flag. With no xid there is
         * nothing to log, and the record is not called.
         *
         * @throws CommitFailedException if it is aborted, or its outcome is unknown
         */
        public void commit(CommitRecord record) throws CommitFailedException {
            Objects.requireNonNull(record, "record");
            open();
            Headroom.forTransaction();
            markEnded();
            client.commit(record);
        }

        /**
         * Aborts it, unless it has ended. This is also how a transaction that only reads is ended.
         *
         * @throws IOException if the commit log could not record the abort. It is aborted all the same.
         */
        @Override
        public void close() throws IOException {
            if (!ended && !client.closed) {
                Headroom.forTransaction();
                markEnded();
                client.abort();
            }
        }

        private void refuseIfPassed(Snapshot borrowed) {
            // One scan for each snapshot is enough: nobody can act on a later horizon without having asked for it.
            long oldest = borrowed == lastBorrowed ? client.system.horizon.get() : client.system.oldestNeededXid();
            lastBorrowed = borrowed;
            if (borrowed.xmin() < oldest) {
                throw new IllegalArgumentException("snapshot " + borrowed + " has outlived its transaction: the oldest"
                        + " xid needed is now " + oldest + ", so the rows that it shows may be gone");
            }
        }

        private void markEnded() {
            // Asking throws, before anything has changed, if the client's own thread is in the middle of a wait.
            ended = Waits.isInTransaction(client.backend);
        }

        private Client<K> open() {
            if (ended || client.closed) {
                throw new IllegalStateException("this transaction of " + client + " has ended");
            }
            return client;
        }
    }
}
