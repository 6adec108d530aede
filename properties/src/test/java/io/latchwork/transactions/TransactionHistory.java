package io.latchwork.transactions;

import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.groupclog.XidStatus.IN_PROGRESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.CommitLogOperations;
import io.latchwork.groupclog.Crowd;
import io.latchwork.groupclog.PageStore;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.groupcommit.GroupCommitOperations;
import io.latchwork.lockmanager.LockManagerOperations;
import io.latchwork.procarray.Layout;
import io.latchwork.procarray.ProcArrayOperations;
import io.latchwork.procarray.Snapshot;
import io.latchwork.properties.Fault;
import io.latchwork.properties.Step;
import io.latchwork.transactions.CommitFailedException.Outcome;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;

/**
 * Writers stop before they commit, in a flush, and at the ProcArray's lock. At each stop an observer asks about every xid
 * and then takes a snapshot, and the specification judges all that anyone is told.
 */
final class TransactionHistory {
    enum Goal {
        ASKED_BETWEEN_COMMIT_LOG_AND_PROCARRAY,
        A_LOCK_WAS_HANDED_ON,
        AN_OUTCOME_WAS_UNKNOWN,
        A_COMMIT_WAS_ABORTED,
        A_WAITER_HEARD_OF_THE_FAILURE
    }

    final Set<Goal> goals = EnumSet.noneOf(Goal.class);
    private final TransactionsSpec spec = new TransactionsSpec();
    private final Crowd crowd;
    private final CommitLog statuses;
    private final Transactions<Integer> system;
    private final Transaction<Integer> observer;
    private final Throwable fault;
    private final List<Long> xids = new ArrayList<>();
    private final long[] lastHolder = new long[2];
    private int callsUntilFault;
    private boolean stopped;

    TransactionHistory(Crowd crowd, int callsUntilFault) throws IOException {
        this.crowd = crowd;
        this.callsUntilFault = callsUntilFault;
        fault = Fault.choose(callsUntilFault);
        statuses = CommitLogOperations.toy(1, crowd.stage).buffers(2).open(PageStore.inMemory());
        system = new Transactions<>(
                LockManagerOperations.<Integer>waiting(1, crowd.stage)
                        .maxBackends(64)
                        .build(),
                GroupCommitOperations.withoutDelay(this::flush, crowd.stage),
                statuses,
                ProcArrayOperations.array(64, Layout.DENSE, crowd::newLock, 1, crowd.stage));
        observer = system.connect("observer").begin();
    }

    void play(List<Step> steps) {
        List<Client<Integer>> clients = new ArrayList<>();
        steps.forEach(step -> clients.add(system.connect("client")));
        Iterator<Client<Integer>> idle = clients.iterator();
        crowd.play(steps, choice -> call(idle.next(), choice), this::look);
    }

    private Callable<?> call(Client<Integer> client, int choice) {
        return () -> {
            try {
                write(client, choice);
            } catch (IOException e) {
                assertSame(fault, rootOf(e));
            }
            return null;
        };
    }

    private void write(Client<Integer> client, int choice) throws Exception {
        long xid = 0;
        try (Transaction<Integer> transaction = client.begin()) {
            assertFalse(stopped, "began after an unknown outcome");
            int key = choice % 3;
            if (key < lastHolder.length) {
                lock(transaction, key);
            }
            xid = transaction.xid();
            xids.add(xid);
            if (key < lastHolder.length) {
                lastHolder[key] = xid;
            }
            crowd.stage.pause();
            if (choice % 5 != 0) {
                commit(transaction, xid);
                return;
            }
        }
        spec.told(xid, "ABORTED");
    }

    private void lock(Transaction<Integer> transaction, int key) throws Exception {
        try {
            transaction.lock(key, LockMode.EXCLUSIVE);
        } catch (IOException e) {
            goals.add(Goal.A_WAITER_HEARD_OF_THE_FAILURE);
            throw e;
        }
        if (lastHolder[key] != 0) {
            assertFalse(transaction.snapshot().isRunning(lastHolder[key]), "VisibleBeforeWake");
            goals.add(Goal.A_LOCK_WAS_HANDED_ON);
        }
    }

    private void commit(Transaction<Integer> transaction, long xid) throws CommitFailedException {
        try {
            transaction.commit(same -> {
                assertFalse(stopped, "logged after an unknown outcome");
                int position = spec.append(same);
                failIfDue();
                return position;
            });
            spec.told(xid, "COMMITTED");
        } catch (CommitFailedException e) {
            spec.told(xid, e.outcome().name());
            goals.add(e.outcome() == Outcome.UNKNOWN ? Goal.AN_OUTCOME_WAS_UNKNOWN : Goal.A_COMMIT_WAS_ABORTED);
            assertTrue(stopped || e.outcome() == Outcome.UNKNOWN, "aborted for no reason");
            stopped = true;
            throw e;
        }
    }

    private long flush(long upTo) throws IOException {
        crowd.stage.pause();
        failIfDue();
        spec.flushed(upTo);
        return upTo;
    }

    private void look() {
        try {
            for (long xid : xids) {
                XidStatus status = system.status(xid);
                spec.told(xid, status.name());
                Snapshot later = observer.snapshot();
                assertEquals(status == IN_PROGRESS, later.isRunning(xid), "OneStory: xid " + xid + " is " + status);
                assertEquals(status == COMMITTED, observer.isVisible(xid, later), "OneStory: xid " + xid);
                XidStatus recorded = statuses.status(xid);
                if (status == IN_PROGRESS && recorded == COMMITTED) {
                    goals.add(Goal.ASKED_BETWEEN_COMMIT_LOG_AND_PROCARRAY);
                }
                spec.recorded(xid, recorded.name());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void failIfDue() throws IOException {
        Fault.raise(callsUntilFault-- == 0 ? fault : null);
    }

    private static Throwable rootOf(Throwable thrown) {
        return thrown.getCause() == null ? thrown : rootOf(thrown.getCause());
    }
}
