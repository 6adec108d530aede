package io.latchwork.transactions;

import static io.latchwork.LockMode.ACCESS_EXCLUSIVE;
import static io.latchwork.LockMode.ROW_EXCLUSIVE;
import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.PageStore;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.kit.Checked;
import io.latchwork.kit.Verdict;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.procarray.Snapshot;
import io.latchwork.testing.Background;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TransactionFaultsCheck {
    private static final Duration LONG = Duration.ofHours(1);

    private final LockManager<String> locks = LockManager.<String>builder().build();

    private Transactions<String> start() throws IOException {
        return Transactions.start(
                locks,
                GroupCommit.builder(upTo -> upTo).build(),
                CommitLog.builder().open(PageStore.inMemory()),
                0);
    }

    @Test
    void aStopEndsEveryWaitBehindAnIdleHolder() throws Exception {
        Transactions<String> system = start();
        Client<String> leavesFirst = system.connect("oldest");
        system.connect("idle").begin().lock("row", ACCESS_EXCLUSIVE);
        Transaction<String> untimed = system.connect("untimed").begin();
        Client<String> leavesSecond = system.connect("in the middle");
        Transaction<String> timed = system.connect("timed").begin();
        Transaction<String> late = system.connect("late").begin();
        Client<String> patient = system.connect("patient");
        Client<String> hurried = system.connect("hurried");
        Transaction<String> failing = system.connect("failing").begin();
        leavesFirst.close();
        leavesSecond.close();
        system.connect("newest").close();
        List<Background<?>> waits = new ArrayList<>();
        waits.add(Background.run(() -> untimed.lock("row", ACCESS_EXCLUSIVE)).asleep());
        waits.add(
                Background.run(() -> timed.tryLock("row", ROW_EXCLUSIVE, LONG)).asleep());
        waits.add(Background.run(patient::awaitOlderTransactions).asleep());
        waits.add(Background.run(() -> hurried.tryAwaitOlderTransactions(LONG)).asleep());
        failing.xid();
        assertThrows(
                CommitFailedException.class,
                () -> failing.commit(xid -> {
                    throw new IOException("the disk is gone");
                }));
        waits.add(Background.run(() -> late.lock("row", ACCESS_EXCLUSIVE)));
        waits.add(Background.run(system.connect("afterwards")::awaitOlderTransactions));
        assertTimeoutPreemptively(
                Duration.ofSeconds(10),
                () -> waits.forEach(wait -> assertTrue(assertInstanceOf(IOException.class, wait.thrown())
                        .getMessage()
                        .contains("the disk is gone"))),
                "NobodyWaitsAfterAStop");
        assertEquals(1, locks.status().size(), "only the holder is left");
        Checked.within(Verdict.SAMPLED, "each kind of wait, begun before the stop and after it");
    }

    @Test
    void aSnapshotIsRefusedOnceTheHorizonHasPassedIt() throws IOException {
        for (int variant = 0; variant < 8; variant++) {
            boolean usedBefore = (variant & 1) != 0;
            boolean horizonIsAsked = usedBefore || (variant & 2) != 0;
            boolean hasItsOwn = (variant & 4) != 0;
            Transactions<String> system = start();
            Transaction<String> lender = system.connect("lender").begin();
            Snapshot lent = lender.snapshot();
            Transaction<String> writer = system.connect("writer").begin();
            long xid = writer.xid();
            writer.commit(own -> 1);
            Transaction<String> borrower = system.connect("borrower").begin();
            if (hasItsOwn) {
                assertTrue(borrower.isVisible(xid, borrower.snapshot()));
            }
            if (usedBefore) {
                assertFalse(borrower.isVisible(xid, lent), "a snapshot that is in use may be lent");
            }
            lender.close();
            if (horizonIsAsked) {
                assertEquals(xid + 1, system.oldestNeededXid());
            }
            for (long asked : new long[] {xid, borrower.xid()}) {
                assertRefused(IllegalArgumentException.class, "outlived", () -> borrower.isVisible(asked, lent));
            }
            assertTrue(borrower.isVisible(xid, borrower.snapshot()));
        }
        Checked.within(
                Verdict.SAMPLED, "a borrowed snapshot, used before or not, by a transaction with its own or not");
    }
}
