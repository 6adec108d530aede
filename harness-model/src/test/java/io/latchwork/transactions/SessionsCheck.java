package io.latchwork.transactions;

import static io.latchwork.LockMode.ROW_EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;

import io.latchwork.groupclog.CommitLogOperations;
import io.latchwork.groupclog.PageStore;
import io.latchwork.kit.Settings;
import io.latchwork.model.Clients;
import io.latchwork.model.Model;
import io.latchwork.model.TimedCall;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The races of one client with another thread: cancelling, waiting for an xid or a snapshot, pinning and shutting down. */
class SessionsCheck {
    /** Part way through, the owner rolls back a savepoint, which wakes its waiters for nothing. */
    public static final class Timed extends TimedCall {
        private final Transactions<String> system = TransactionsOperations.toy(
                upTo -> upTo, CommitLogOperations.toy(0, this).buffers(1).open(PageStore.inMemory()), this);
        private final Transaction<String> owner = system.connect("owner").begin();
        private final Client<String> caller = system.connect("caller");
        private final String call;

        public Timed(String... arguments) throws IOException {
            call = arguments[0];
        }

        @Override
        protected boolean attempt() throws Exception {
            return switch (call) {
                case "tryAwaitEnd" -> caller.begin().tryAwaitEnd(1, TIMEOUT);
                case "tryAwaitOlderSnapshots" ->
                    caller.tryAwaitOlderSnapshots(caller.begin().snapshot(), TIMEOUT);
                case "tryAwaitConflicting" -> caller.tryAwaitConflicting("table", SHARE, TIMEOUT);
                default -> system.tryShutdown(TIMEOUT);
            };
        }

        @Override
        protected void obstruct(Stretch first, Stretch second) throws Exception {
            owner.lock("table", ROW_EXCLUSIVE);
            owner.snapshot();
            Savepoint savepoint = owner.savepoint();
            owner.xid();
            savepoint.rollback(); // so that the caller's snapshot is newer
            owner.xid();
            first.pass();
            savepoint.rollback();
            second.pass();
        }
    }

    /** No timeout matters in these, and the parts are checked with spurious wake-ups. */
    static Model untimed(Class<? extends Clients> scenario, String... scripts) {
        return Model.of(scenario)
                .scripts(scripts)
                .options(checker -> checker.clockJumps(0).spuriousWakeUps(0));
    }

    @Test
    void cancellingAgainstACommit() {
        untimed(Cancellers.class, "commit | cancel")
                .goals("committed; too late", "ABORTED; cancelled")
                .complete();
    }

    @Test
    void cancellingAgainstAWaitAndItsGrant() {
        untimed(Cancellers.class, "lock | cancel", "lock | cancel release", "lock | release cancel")
                .goals("gave up; cancelled", "locked; released; cancelled", "gave up; released; cancelled")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void cancellingAgainstTheNextTransaction() {
        untimed(Cancellers.class, "next | cancel release")
                .goals("locked; cancelled", "locked; too late")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void waitingForAnXid() {
        untimed(
                        RowWaiters.class,
                        "commit | await:2",
                        "rollback | await:2",
                        "leave | await:1",
                        "rollback commit | await:1")
                .goals("2 is COMMITTED", "2 is ABORTED", "1 is ABORTED", "1 is COMMITTED")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void givingUpAndSharingAWaitForAnXid() {
        untimed(RowWaiters.class, "rollback | try:2", "rollback | await:2!", "rollback commit | await:2 | also-await:1")
                .goals("gave up", "interrupted", "2 is ABORTED; 1 is COMMITTED")
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void aCycleOfWaitsForXidsHasOneVictim() {
        untimed(RowWaiters.class, "await:3 | await:2")
                .goals("victim; 2 is ABORTED", "3 is ABORTED; victim")
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void savepointsEndInOneStep() {
        untimed(RowWaiters.class, "commit | look", "rollback | lock")
                .goals("saw both", "saw neither", "2 is ABORTED")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void pinningAgainstTheHorizon() {
        untimed(SnapshotHolders.class, "pin end | horizon", "pin release unpin | horizon")
                .goals("horizon 1", "horizon 2")
                .complete();
    }

    @Test
    void waitingForOlderSnapshots() {
        untimed(SnapshotHolders.class, "release | await", "end | await", "pin end unpin | await", "take | write try")
                .goals("one is older", "none is older")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void listingAgainstTheNextTransaction() {
        untimed(SnapshotHolders.class, "end again | list")
                .goals("listed 0", "listed 1")
                .complete();
    }

    @Test
    void shuttingDownAgainstABegin() {
        untimed(Closers.class, "read | shutdown", "write | shutdown", "connect | shutdown")
                .goals("refused; drained 0", "done; drained 1")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void rowLocksAreLinearizable() {
        Model.linearizable(RowLockOperations.class, RowLockSpec.class, 2, 2)
                .options(checker -> checker.clockJumps(0).spuriousWakeUps(0))
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void timedWaitsEndOnTime() {
        TimedCall.model(Timed.class)
                .with("call", "tryAwaitEnd", "tryAwaitOlderSnapshots", "tryAwaitConflicting", "tryShutdown")
                .bounded(Settings.bound(1, 2));
    }
}
