package io.latchwork.transactions;

import static io.latchwork.transactions.Durables.bytes;
import static java.time.Duration.ZERO;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.procarray.Snapshot;
import io.latchwork.testing.Background;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import io.latchwork.wal.GatedDevice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Crosses each state of a transaction with everything that must respect it. A state is what the transaction has done and
 * what has befallen it since. What it holds back depends only on the first, and lasts until it has ended.
 */
class OpenStatesTest {
    private enum Work {
        NOTHING(false, false),
        READ(true, false),
        RELEASED_ITS_SNAPSHOT(false, false),
        PINNED(true, false),
        WROTE(false, true),
        IN_A_SAVEPOINT(true, true),
        ROLLED_BACK(true, true);

        final boolean hasSnapshot;
        final boolean hasXid;

        Work(boolean hasSnapshot, boolean hasXid) {
            this.hasSnapshot = hasSnapshot;
            this.hasXid = hasXid;
        }
    }

    private enum Fate {
        NONE,
        CANCELLED,
        /** It has been told so by an exception. */
        CANCELLED_IN_A_WAIT,
        WAITING,
        COMMITTING,
        SHUTTING_DOWN,
        /** Another's commit has an unknown outcome. */
        STOPPED
    }

    @TempDir
    Path directory;

    private final GatedDevice device = new GatedDevice();
    private DurableTransactions<String> durable;
    private Transactions<String> system;
    private Client<String> observer;
    private Client<String> rival;
    private Transaction<String> subject;
    private PinnedSnapshot pin;
    private Background<?> blocked;
    private CompletableFuture<Long> commit;
    /** Committed before the subject began. */
    private long old;
    /** The subject's, if it has one. */
    private long xid;
    /** Shows an xid as finished that came after the subject's snapshot and xid. */
    private Snapshot later;

    static Stream<Arguments> states() {
        return Stream.of(Work.values()).flatMap(work -> Stream.of(Fate.values()).map(fate -> Arguments.of(work, fate)));
    }

    @AfterEach
    void close() throws IOException {
        device.allowAll();
        if (system.roster.failure() == null) {
            durable.close();
        } else {
            assertThrows(IOException.class, durable::close);
        }
    }

    @ParameterizedTest
    @MethodSource("states")
    void itIsRespectedUntilItHasEnded(Work work, Fate fate) throws Exception {
        begin(work);
        befall(fate);
        assertHeldBack(work.hasSnapshot || work.hasXid);
        assertEquals(work == Work.PINNED ? 2 : 1, system.activity().size());
        if (work.hasXid) {
            assertEquals(XidStatus.IN_PROGRESS, system.status(xid));
        }
        if (fate != Fate.STOPPED) { // which refuses every wait and checkpoint
            assertFalse(observer.tryAwaitOlderTransactions(ZERO));
            assertFalse(observer.tryAwaitConflicting("row", LockMode.EXCLUSIVE, ZERO));
            assertEquals(!work.hasSnapshot, observer.tryAwaitOlderSnapshots(later, ZERO));
        }
        if (fate != Fate.STOPPED && fate != Fate.SHUTTING_DOWN) {
            try (Transaction<String> other = observer.begin()) {
                assertFalse(other.tryLock("row", LockMode.EXCLUSIVE));
                assertFalse(work.hasXid && other.tryAwaitEnd(xid, ZERO));
            }
        }
        if (fate != Fate.STOPPED && fate != Fate.COMMITTING) { // a checkpoint would finish the commit
            assertFalse(freezingTruncates(), "NoLateQuestion");
            assertFalse(freezingTruncates(), "NoLateQuestion, at a later checkpoint");
        }
        assertFalse(system.tryShutdown(ZERO));

        end(fate);
        assertTrue(system.tryShutdown(ZERO));
        if (work == Work.PINNED) {
            assertHeldBack(true);
            if (fate != Fate.STOPPED) {
                assertFalse(observer.tryAwaitOlderSnapshots(later, ZERO));
                assertFalse(freezingTruncates(), "NoLateQuestion");
            }
            assertTrue(pin.isVisible(old));
            pin.close();
        }
        assertHeldBack(false);
        assertEquals(List.of(), system.activity());
        if (fate != Fate.STOPPED) {
            assertTrue(observer.tryAwaitOlderTransactions(ZERO));
            assertTrue(observer.tryAwaitConflicting("row", LockMode.EXCLUSIVE, ZERO));
            assertTrue(observer.tryAwaitOlderSnapshots(later, ZERO));
            assertTrue(freezingTruncates());
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "STOPPED")
    void thoseWhoWaitAlreadyWaitOn(Fate fate) throws Exception {
        begin(Work.IN_A_SAVEPOINT);
        assertFalse(freezingTruncates());
        List<Background<?>> waiters = new ArrayList<>();
        waiters.add(Background.waiting(() -> system.connect("a").awaitOlderTransactions()));
        waiters.add(Background.waiting(() -> system.connect("b").awaitOlderSnapshots(later)));
        waiters.add(Background.waiting(() -> system.connect("c").awaitConflicting("row", LockMode.EXCLUSIVE)));
        waiters.add(Background.waiting(() -> {
            try (Transaction<String> other = system.connect("d").begin()) {
                other.awaitEnd(xid);
            }
        }));
        befall(fate);
        waiters.add(Background.waiting(system::shutdown));
        if (fate != Fate.COMMITTING) {
            assertFalse(freezingTruncates(), "NoLateQuestion");
        }
        waiters.forEach(Background::asleep);
        end(fate);
        for (Background<?> waiter : waiters) {
            waiter.result();
        }
        assertTrue(freezingTruncates());
    }

    private void begin(Work work) throws Exception {
        durable = Durables.open(directory, device);
        system = durable.transactions();
        observer = system.connect("observer");
        rival = system.connect("rival");
        rival.lock("taken", LockMode.EXCLUSIVE);
        device.allowOne();
        old = observer.begin().commitDurably(bytes("old"));
        device.awaitSync();

        subject = system.connect("subject").begin();
        subject.lock("row", LockMode.ROW_SHARE);
        Snapshot snapshot = work.hasSnapshot || work == Work.RELEASED_ITS_SNAPSHOT ? subject.snapshot() : null;
        xid = work.hasXid ? subject.xid() : 0;
        if (work == Work.PINNED) {
            pin = subject.pin(snapshot);
        } else if (work == Work.RELEASED_ITS_SNAPSHOT) {
            subject.releaseSnapshots();
        } else if (work == Work.IN_A_SAVEPOINT) {
            subject.savepoint();
            xid = subject.xid();
        } else if (work == Work.ROLLED_BACK) {
            Savepoint savepoint = subject.savepoint();
            subject.xid();
            savepoint.rollback();
        }
        try (Transaction<String> aborted = observer.begin()) {
            aborted.xid();
        }
        try (Transaction<String> reader = observer.begin()) {
            later = reader.snapshot();
        }
    }

    private void befall(Fate fate) throws Exception {
        if (fate == Fate.WAITING || fate == Fate.CANCELLED_IN_A_WAIT) {
            blocked = Background.waiting(() -> subject.lock("taken", LockMode.EXCLUSIVE));
        }
        switch (fate) {
            case NONE, WAITING -> {}
            case CANCELLED -> assertTrue(subject.cancel());
            case CANCELLED_IN_A_WAIT -> {
                assertTrue(subject.cancel());
                assertEquals(
                        TransactionCancelledException.class, blocked.thrown().getClass());
            }
            case COMMITTING -> {
                commit = subject.commitWhenDurable(bytes("new"));
                device.awaitSync();
            }
            case SHUTTING_DOWN -> assertFalse(system.tryShutdown(ZERO));
            case STOPPED -> {
                device.failWith(new IOException("injected"));
                assertThrows(CommitFailedException.class, () -> rival.begin().commitDurably(bytes("lost")));
            }
        }
    }

    private void end(Fate fate) throws Exception {
        device.allowAll();
        if (fate == Fate.COMMITTING) {
            commit.get();
        } else if (fate == Fate.WAITING) {
            rival.close();
            blocked.result();
        }
        subject.close();
    }

    private void assertHeldBack(boolean expected) {
        long horizon = system.oldestNeededXid();
        assertEquals(expected ? old + 1 : Math.max(horizon, later.xmax()), horizon, "the horizon");
    }

    /** Takes a checkpoint that freezes the old xid, and returns whether that is gone afterwards. */
    private boolean freezingTruncates() throws IOException {
        durable.checkpoint(checkpoint -> {
            assertTrue(checkpoint.includes(old));
            assertFalse(commit == null && xid != 0 && checkpoint.includes(xid), "ExactCut");
            assertTrue(checkpoint.horizon() <= system.oldestNeededXid());
            checkpoint.frozenBefore(old + 1);
        });
        return system.statuses.oldestXid() > old;
    }
}
