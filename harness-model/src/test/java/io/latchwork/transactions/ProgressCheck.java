package io.latchwork.transactions;

import static io.latchwork.LockMode.SHARE;
import static io.latchwork.transactions.SessionsCheck.untimed;

import io.latchwork.groupclog.StatusClients;
import io.latchwork.internal.Parker;
import io.latchwork.kit.Settings;
import io.latchwork.model.Model;
import io.latchwork.transactions.Transactions.Transaction;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

/** Loops and waits that must end. A unit test would hang in one that does not, but the checker reports it. */
class ProgressCheck {
    /** One thread rolls back a savepoint that has a lock, and then releases one. */
    public static final class Unwinding implements Callable<String> {
        @Override
        public String call() throws Exception {
            Transactions<String> system =
                    TransactionsOperations.toy(upTo -> upTo, StatusClients.toyLog(), Parker.system());
            Transaction<String> transaction = system.connect("owner").begin();
            Savepoint savepoint = transaction.savepoint();
            transaction.lock("undone", SHARE);
            savepoint.rollback();
            transaction.lock("kept", SHARE);
            savepoint.release();
            return "holds " + system.locks.status().size();
        }
    }

    @Test
    void aSavepointWithLocksCanBeLeft() {
        Model.of(Unwinding.class).goals("holds 1").complete();
    }

    @Test
    void aWaitEndsJustWhenNoSnapshotIsOlder() {
        untimed(SnapshotWaiters.class, "release | look", "end | look", "release take | await")
                .with("the reader", "runs")
                .goals("one is older", "none is older", "take; await")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void aWaitForAStalledClientCanBeGivenUp() {
        untimed(SnapshotWaiters.class, "look", "await!", "await | cancel")
                .with("the reader", "stalls")
                .goals("one is older", "interrupted", "gave up")
                .bounded(Settings.bound(2, 3));
    }
}
