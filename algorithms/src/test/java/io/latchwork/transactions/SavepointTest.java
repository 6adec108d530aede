package io.latchwork.transactions;

import static io.latchwork.LockMode.ACCESS_EXCLUSIVE;
import static io.latchwork.LockMode.ACCESS_SHARE;
import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.ROW_EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static io.latchwork.groupclog.XidStatus.ABORTED;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.groupclog.XidStatus.IN_PROGRESS;
import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import io.latchwork.DeadlockException;
import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.PageStore;
import io.latchwork.procarray.Snapshot;
import io.latchwork.testing.Background;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class SavepointTest extends InMemory {
    @Test
    void aRollbackHidesLaterChangesAndACommitShowsTheRestAtOnce() throws IOException {
        Transaction<String> writer = begin("writer");
        Transaction<String> reader = begin("reader");
        long top = writer.xid();
        Savepoint outer = writer.savepoint();
        long kept = writer.xid();
        Savepoint inner = writer.savepoint();
        long dropped = writer.xid();
        Savepoint innermost = writer.savepoint();
        long droppedAlthoughReleased = writer.xid();
        innermost.release();
        assertEquals(dropped, writer.xid());
        Snapshot early = writer.snapshot();
        assertTrue(writer.isVisible(droppedAlthoughReleased, early));
        inner.rollback();
        long again = writer.xid();
        outer.release();
        assertEquals(top, writer.xid());

        List<Long> xids = List.of(top, kept, dropped, droppedAlthoughReleased, again);
        List<Boolean> survivors = List.of(true, true, false, false, true);
        assertEquals(survivors, visible(writer, early, xids));
        assertEquals(List.of(IN_PROGRESS, ABORTED), List.of(system.status(kept), system.status(dropped)));
        assertArrayEquals(new long[] {kept, again}, writer.subxids());
        Snapshot before = reader.snapshot();
        commit(writer);
        assertFalse(visible(reader, before, xids).contains(true));
        assertEquals(survivors, visible(reader, reader.snapshot(), xids));
    }

    @Test
    void anAbortTakesReleasedSavepointsWithIt() throws IOException {
        Transaction<String> writer = begin("writer");
        Savepoint savepoint = writer.savepoint();
        long subxid = writer.xid();
        savepoint.release();
        writer.close();
        assertEquals(List.of(ABORTED, ABORTED), List.of(system.status(subxid), statuses.status(subxid)));
    }

    @Test
    void aRollbackReleasesNewLocksAndUpgradesButNotWhatWasHeldBefore() throws Exception {
        Client<String> client = system.connect("owner");
        Transaction<String> owner = client.begin();
        owner.lock("table", ACCESS_SHARE);
        Savepoint savepoint = owner.savepoint();
        owner.lock("table", ACCESS_SHARE);
        owner.lock("table", ACCESS_EXCLUSIVE);
        client.lock("kept", SHARE);
        Savepoint inner = owner.savepoint();
        owner.lock("row", EXCLUSIVE);
        owner.lock("row", EXCLUSIVE);
        inner.release();
        Transaction<String> other = begin("other");
        Background<?> waiter =
                Background.run(() -> other.lock("table", ROW_EXCLUSIVE)).asleep();
        savepoint.rollback();
        waiter.result();
        other.close();
        assertEquals(List.of("kept SHARE", "table ACCESS_SHARE"), held());
        owner.unlock("table", ACCESS_SHARE);
        savepoint.rollback();
        assertEquals(List.of("kept SHARE"), held());
    }

    @Test
    void aDeadlocksVictimCanRollBackAndGoOn() throws Exception {
        Transaction<String> victim = begin("victim");
        Transaction<String> other = begin("other");
        Savepoint savepoint = victim.savepoint();
        victim.lock("a", EXCLUSIVE);
        other.lock("b", EXCLUSIVE);
        Background<?> waiter = Background.run(() -> other.lock("a", EXCLUSIVE)).asleep();
        assertThrows(DeadlockException.class, () -> victim.lock("b", EXCLUSIVE));
        savepoint.rollback();
        waiter.result();
        other.close();
        victim.lock("b", EXCLUSIVE);
        assertEquals(List.of("b EXCLUSIVE"), held());
    }

    @Test
    void aCommitIsRefusedWhileItsRecordCannotHaveTheSubxids() throws IOException {
        Transaction<String> writer = begin("writer");
        Savepoint savepoint = writer.savepoint();
        writer.xid();
        assertRefused(IllegalStateException.class, "subxids()", () -> writer.commit(xid -> fail("logged")));
        writer.subxids();
        savepoint.rollback();
        assertRefused(IllegalStateException.class, "subxids()", () -> writer.commit(xid -> fail("logged")));
        long subxid = writer.xid();
        long[] logged = writer.subxids();
        AtomicLong top = new AtomicLong();
        writer.commit(xid -> top.addAndGet(xid));

        CommitLog recovered = CommitLog.builder().open(PageStore.inMemory());
        recovered.recoverCommit(top.get(), logged);
        assertEquals(List.of(true, false), List.of(recovered.didCommit(subxid), recovered.didCommit(subxid - 1)));
    }

    @Test
    void savepointsThatLeaveNoSubxidNeedNothingInTheRecord() throws IOException {
        Transaction<String> writer = begin("writer");
        long xid = writer.xid();
        Savepoint savepoint = writer.savepoint();
        writer.xid();
        savepoint.rollback();
        writer.commit(own -> own);
        assertEquals(COMMITTED, system.status(xid));
    }

    @Test
    void aFailingCommitLogDoesNotStopARollback() throws Exception {
        Transaction<String> writer = begin("writer");
        Savepoint savepoint = writer.savepoint();
        long subxid = writer.xid();
        writer.lock("row", EXCLUSIVE);
        statuses.close();
        assertRefused(IllegalStateException.class, "closed", savepoint::rollback);
        assertEquals(List.of(), held());
        assertFalse(writer.snapshot().isRunning(subxid));
    }

    @Test
    void theLimitIsOnSubxidsThatWereNotRolledBack() throws IOException {
        Transaction<String> writer = begin("writer");
        Savepoint last = null;
        for (int depth = 0; depth < 262_144; depth++) {
            last = writer.savepoint();
            writer.xid();
        }
        writer.savepoint();
        assertRefused(IllegalStateException.class, "limit of 262144", writer::xid);
        last.rollback();
        long subxid = writer.xid();
        commit(writer);
        assertEquals(List.of(ABORTED, COMMITTED), List.of(system.status(subxid - 1), system.status(subxid)));
    }

    @Test
    void misuseIsNamedAndChangesNothing() throws Exception {
        Client<String> client = system.connect("careless");
        Transaction<String> first = client.begin();
        Savepoint outer = first.savepoint();
        Savepoint inner = first.savepoint();
        outer.rollback();
        assertRefused(IllegalStateException.class, "is gone", inner::rollback);
        assertRefused(IllegalStateException.class, "is gone", inner::release);
        assertThrows(NullPointerException.class, () -> first.lock(null, SHARE));
        assertRefused(IllegalMonitorStateException.class, "does not hold", () -> first.unlock("row", SHARE));

        Transaction<String> holder = begin("holder");
        holder.lock("row", EXCLUSIVE);
        Background<?> owner = Background.run(() -> first.lock("row", SHARE)).asleep();
        assertRefused(IllegalStateException.class, "one call at a time", outer::rollback);
        holder.close();
        owner.result();

        first.close();
        client.begin().lock("row", SHARE);
        assertRefused(IllegalStateException.class, "has ended", outer::rollback);
        assertRefused(IllegalStateException.class, "has ended", first::savepoint);
        assertEquals(List.of("row SHARE"), held());
    }

    @Test
    void aRollbackRecordsItsOwnSubxidsAndNoOthers() throws IOException {
        for (int count = 1; count <= 9; count++) {
            Transaction<String> writer = begin("writer");
            long top = writer.xid();
            List<Savepoint> open = new ArrayList<>();
            for (int depth = 0; depth < count; depth++) {
                open.add(writer.savepoint());
                writer.xid();
            }
            open.get(count / 2).rollback();
            for (int depth = -1; depth <= count; depth++) {
                boolean rolledBack = depth >= count / 2 && depth < count;
                assertEquals(rolledBack ? ABORTED : IN_PROGRESS, statuses.status(top + 1 + depth));
            }
            assertEquals(count / 2, writer.subxids().length);
        }
    }

    @Test
    void callsThatAreRefusedDuringAWaitDoNotChangeWhatARollbackReleases() throws Exception {
        Transaction<String> holder = begin("holder");
        holder.lock("row", EXCLUSIVE);
        Transaction<String> owner = begin("owner");
        Savepoint outer = owner.savepoint();
        owner.lock("table", SHARE);
        Background<?> interrupted =
                Background.run(() -> owner.lock("row", SHARE)).asleep();
        interrupted.thread().interrupt();
        assertInstanceOf(InterruptedException.class, interrupted.thrown());
        owner.savepoint().release();
        Background<?> waiter = Background.run(() -> owner.lock("row", SHARE)).asleep();
        assertRefused(IllegalStateException.class, "one call at a time", () -> owner.tryLock("row", SHARE));
        assertRefused(IllegalStateException.class, "one call at a time", () -> owner.unlock("table", SHARE));
        holder.close();
        waiter.result();
        outer.rollback();
        assertEquals(List.of(), held());
    }

    private static List<Boolean> visible(Transaction<String> reader, Snapshot snapshot, List<Long> xids)
            throws IOException {
        List<Boolean> answers = new ArrayList<>();
        for (long xid : xids) {
            answers.add(reader.isVisible(xid, snapshot));
        }
        return answers;
    }
}
