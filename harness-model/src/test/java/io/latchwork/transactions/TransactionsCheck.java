package io.latchwork.transactions;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.LockMode;
import io.latchwork.groupclog.CommitLogOperations;
import io.latchwork.groupclog.PageStore;
import io.latchwork.kit.Settings;
import io.latchwork.model.Model;
import io.latchwork.model.TimedCall;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class TransactionsCheck {
    /** Three transactions are in the way, and only the last lasts. With two, time that is counted twice would not show. */
    public static final class Timed extends TimedCall {
        private final Transactions<String> system = TransactionsOperations.toy(
                upTo -> upTo, CommitLogOperations.toy(0, this).buffers(1).open(PageStore.inMemory()), this);
        private final Transaction<String> ending = system.connect("first").begin();
        private final Transaction<String> alsoEnding = system.connect("between").begin();
        private final Transaction<String> lasting = system.connect("second").begin();
        private final Client<String> caller = system.connect("caller");
        private final boolean locks;

        public Timed(String... arguments) throws IOException {
            locks = arguments[0].equals("tryLock");
        }

        @Override
        protected boolean attempt() throws Exception {
            return locks
                    ? caller.begin().tryLock("a", LockMode.EXCLUSIVE, TIMEOUT)
                    : caller.tryAwaitOlderTransactions(TIMEOUT);
        }

        @Override
        protected void obstruct(Stretch first, Stretch second) throws Exception {
            ending.lock("a", LockMode.SHARE);
            lasting.lock("a", LockMode.SHARE);
            first.pass();
            ending.close();
            alsoEnding.close();
            second.pass();
        }
    }

    private static Model tellers(String... scripts) {
        return Model.of(Tellers.class).scripts(scripts).with("flush", "works", "fails");
    }

    @Test
    void transactionsAreLinearizable() {
        Model.linearizable(TransactionsOperations.class, RowCountSpec.class, 2, 2)
                .options(checker -> checker.clockJumps(0).spuriousWakeUps(0))
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void timedCallsEndOnTime() {
        TimedCall.model(Timed.class)
                .with("call", "tryLock", "tryAwaitOlderTransactions")
                .bounded(Settings.bound(1, 2));
    }

    @Test
    void askingDuringACommit() {
        tellers("commit | ask")
                .goals("told COMMITTED, saw it", "told IN_PROGRESS, saw it", "UNKNOWN; told IN_PROGRESS")
                .complete();
    }

    @Test
    void waitingForATransaction() {
        tellers("commit | lock", "commit | await", "commit | try-await", "abort | lock")
                .goals("woke to COMMITTED", "woke to ABORTED", "UNKNOWN; stopped")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void twoCommits() {
        tellers("commit | write")
                .goals("COMMITTED; wrote", "UNKNOWN; UNKNOWN", "UNKNOWN; ABORTED")
                .bounded(Settings.bound(2, 3));
    }

    @Test
    void readersShareNothingThatTheyWrite() {
        Model.of(Tellers.class)
                .scripts("read:second read:second | read:third")
                .with("flush", "works")
                .complete()
                .forEach(result -> assertEquals(List.of(), List.copyOf(result.contended())));
    }

    @Test
    void threeThreads() {
        Model.of(Tellers.class)
                .scripts("commit | lock | ask", "commit | write | ask")
                .with("flush", "works")
                .bounded(Settings.bound(1, 2));
    }
}
