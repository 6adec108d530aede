package io.latchwork.transactions;

import static io.latchwork.LockMode.ACCESS_EXCLUSIVE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.PageStore;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.properties.Errors;
import io.latchwork.testing.Background;
import io.latchwork.testing.Rewritten;
import io.latchwork.testing.Victim;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rewritten.class)
class TransactionErrorsCheck {
    private static final int CLIENTS = 3;

    private enum End {
        COMMIT,
        COMMIT_AFTER_A_STOP,
        ABORT,
        CLOSE_THE_CLIENT
    }

    @Test
    void anErrorLeavesNoLockAndOneStory() throws Exception {
        Errors.strikeEverywhere(List.of(
                victim -> new Run().ends(victim, End.COMMIT),
                victim -> new Run().ends(victim, End.COMMIT_AFTER_A_STOP),
                victim -> new Run().ends(victim, End.ABORT),
                victim -> new Run().ends(victim, End.CLOSE_THE_CLIENT),
                victim -> new Run().works(victim)));
    }

    private static final class Run {
        final LockManager<String> locks =
                LockManager.<String>builder().maxBackends(CLIENTS).build();
        final Transactions<String> system = Transactions.start(
                locks,
                GroupCommit.builder(upTo -> upTo).build(),
                CommitLog.builder().buffers(1).open(PageStore.inMemory()),
                0);
        volatile boolean logged;
        volatile Client<String> connected;

        Run() throws IOException {}

        void ends(Victim victim, End end) throws Exception {
            Client<String> client = system.connect("victim");
            Transaction<String> transaction = client.begin();
            long xid = transaction.xid();
            transaction.lock("row", ACCESS_EXCLUSIVE);
            Transaction<String> next = system.connect("next").begin();
            Background<String> waiter = Background.call(() -> {
                        try (next) {
                            next.lock("row", ACCESS_EXCLUSIVE);
                            return system.status(xid).name();
                        } catch (IOException stopped) {
                            return "stopped";
                        }
                    })
                    .asleep();
            if (end == End.COMMIT_AFTER_A_STOP) {
                stop();
            }
            Throwable thrown = victim.run(() -> {
                switch (end) {
                    case COMMIT -> transaction.commit(this::append);
                    case COMMIT_AFTER_A_STOP -> commitIsRefused(transaction);
                    case ABORT -> transaction.close();
                    case CLOSE_THE_CLIENT -> client.close();
                }
            });
            // An overflow on entry changes nothing, and leaves the transaction to be closed from higher up.
            if (thrown instanceof StackOverflowError) {
                transaction.close();
            }
            assertFalse(locks.status().stream().anyMatch(row -> row.backend().equals("victim")), "a lock is left");
            String heard = waiter.result();
            XidStatus status = system.status(xid);
            if (status == XidStatus.IN_PROGRESS || end == End.COMMIT_AFTER_A_STOP) {
                assertEquals("stopped", heard, "an unknown outcome must not be forgotten");
            } else {
                assertEquals(status.name(), heard, "VisibleBeforeWake");
            }
            assertFalse(logged && status == XidStatus.ABORTED, "UnknownStaysOpen");
            assertTrue(logged || status != XidStatus.COMMITTED, "DurableFirst");
            client.close();
        }

        void works(Victim victim) throws Exception {
            victim.run(() -> {
                connected = system.connect("victim");
                Transaction<String> transaction = connected.begin();
                transaction.lock("row", ACCESS_EXCLUSIVE);
                transaction.isVisible(transaction.xid() - 1, transaction.snapshot());
                connected.awaitOlderTransactions();
                system.oldestNeededXid();
            });
            if (connected != null) {
                connected.close();
            }
            for (int client = 0; client < CLIENTS; client++) { // so no place was lost
                try (Transaction<String> transaction = system.connect("later").begin()) {
                    assertTrue(transaction.tryLock("row", ACCESS_EXCLUSIVE));
                    long xid = transaction.xid();
                    transaction.commit(this::append);
                    assertEquals(xid + 1, system.oldestNeededXid());
                }
            }
        }

        private long append(long xid) {
            logged = true;
            return xid;
        }

        private void commitIsRefused(Transaction<String> transaction) {
            try {
                transaction.commit(this::append);
            } catch (CommitFailedException refused) {
                return;
            }
            throw new AssertionError("committed after a stop");
        }

        private void stop() throws IOException {
            Transaction<String> failing = system.connect("failing").begin();
            failing.xid();
            try {
                failing.commit(xid -> -1);
            } catch (CommitFailedException unknown) {
                assertEquals(CommitFailedException.Outcome.UNKNOWN, unknown.outcome());
            }
        }
    }
}
