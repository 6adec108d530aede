package io.latchwork.transactions;

import static io.latchwork.LockMode.ACCESS_SHARE;
import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.ROW_SHARE;
import static io.latchwork.LockMode.SHARE;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.latchwork.LockMode;
import io.latchwork.groupclog.CommitLog;
import io.latchwork.groupclog.PageStore;
import io.latchwork.groupclog.XidStatus;
import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.testing.Background;
import io.latchwork.transactions.Transactions.Client;
import io.latchwork.transactions.Transactions.Transaction;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Which holds a rollback gives up, and what a transaction remembers for that. */
class LockJournalTest {
    private static final List<LockMode> MODES = List.of(SHARE, EXCLUSIVE);

    /** All keys collide, and a comparison throws when the test says so. */
    private final class Key {
        final int id;

        Key(int id) {
            this.id = id;
        }

        @Override
        public boolean equals(Object other) {
            if (comparisonsUntilFailure-- == 0) {
                throw new ArithmeticException("injected");
            }
            return other instanceof Key key && key.id == id;
        }

        @Override
        public int hashCode() {
            return 1;
        }
    }

    /** One hold, and how many of the open savepoints precede it. */
    private record Hold(int key, LockMode mode, int depth) {}

    private final LockManager<Key> locks =
            LockManager.<Key>builder().maxBackends(2).build();
    private final Transactions<Key> system;
    private final Client<Key> client;
    private final List<WeakReference<Key>> watched = new ArrayList<>();
    private long comparisonsUntilFailure = -1;

    LockJournalTest() throws IOException {
        CommitLog statuses = CommitLog.builder().buffers(1).open(PageStore.inMemory());
        system = Transactions.start(locks, GroupCommit.builder(upTo -> upTo).build(), statuses, 0);
        client = system.connect("owner");
    }

    @Test
    void aRollbackGivesUpJustTheHoldsTakenSince() throws Exception {
        for (int seed = 0; seed < 30; seed++) {
            play(seed, false);
        }
    }

    @Test
    void aLockOrARollbackCanBeRepeatedAfterAKeyHasThrown() throws Exception {
        for (int seed = 0; seed < 30; seed++) {
            play(seed, true);
        }
    }

    private void play(int seed, boolean keysThrow) throws Exception {
        Random random = new Random(seed * 7919L);
        List<Savepoint> open = new ArrayList<>();
        List<Hold> holds = new ArrayList<>();
        try (Transaction<Key> transaction = client.begin()) {
            for (int step = 0; step < 100; step++) {
                int choice = random.nextInt(20);
                int failAt = keysThrow ? random.nextInt(12) : -1;
                if (choice < 7) {
                    Hold hold = new Hold(
                            random.nextInt(1 + seed % 3), MODES.get(random.nextInt(1 + seed % 2)), open.size());
                    repeatIfAKeyThrows(failAt, () -> assertTrue(transaction.tryLock(new Key(hold.key), hold.mode)));
                    holds.add(hold);
                } else if (choice < 10 && !holds.isEmpty()) {
                    Hold some = holds.get(random.nextInt(holds.size()));
                    transaction.unlock(new Key(some.key), some.mode);
                    holds.remove(newestLike(some, holds));
                } else if (choice < 15 || open.isEmpty()) {
                    open.add(transaction.savepoint());
                } else {
                    int index = Math.max(random.nextInt(open.size()), random.nextInt(open.size()));
                    if (choice < 18) {
                        open.get(index).release();
                        open.subList(index, open.size()).clear();
                        holds.replaceAll(hold -> new Hold(hold.key, hold.mode, Math.min(hold.depth, index)));
                    } else {
                        repeatIfAKeyThrows(failAt, open.get(index)::rollback);
                        open.subList(index + 1, open.size()).clear();
                        holds.removeIf(hold -> hold.depth > index);
                        assertHeld(holds, seed);
                    }
                }
            }
            for (int index = open.size() - 1; index >= 0; index--) {
                open.get(index).rollback();
                int depth = index;
                holds.removeIf(hold -> hold.depth > depth);
                assertHeld(holds, seed);
            }
            holds.forEach(hold -> transaction.unlock(new Key(hold.key), hold.mode));
            assertHeld(List.of(), seed);
        }
    }

    private void repeatIfAKeyThrows(int failAt, Background.Action call) throws Exception {
        comparisonsUntilFailure = failAt;
        try {
            call.run();
        } catch (ArithmeticException injected) {
            call.run();
        }
        comparisonsUntilFailure = -1;
    }

    private static int newestLike(Hold some, List<Hold> holds) {
        int index = holds.size() - 1;
        while (holds.get(index).key != some.key || holds.get(index).mode != some.mode) {
            index--;
        }
        return index;
    }

    private void assertHeld(List<Hold> holds, int seed) {
        assertEquals(
                holds.stream().map(hold -> List.of(hold.key, hold.mode)).collect(toSet()),
                locks.status().stream()
                        .map(row -> List.of(row.key().id, row.mode()))
                        .collect(toSet()),
                "seed " + seed);
    }

    /** The lock manager keeps the first key of each lock, so only the journal could keep the equal ones that follow. */
    @Test
    void memoryStaysInStepWithTheLocksThatAreHeld() throws Exception {
        Transaction<Key> owner = client.begin();
        Transaction<Key> rival = system.connect("rival").begin();
        int ids = 8;
        for (int id = 0; id < 5 * ids; id++) {
            owner.lock(new Key(id), ACCESS_SHARE);
            rival.lock(new Key(id), ROW_SHARE);
        }
        Savepoint outermost = owner.savepoint();
        for (int id = 0; id < ids; id++) {
            owner.lock(watch(id), SHARE);
        }
        outermost.release();
        for (int id = 0; id < ids; id++) {
            owner.lock(watch(ids + id), SHARE); // with no savepoint open
        }
        owner.savepoint();
        for (int id = 0; id < ids; id++) {
            owner.lock(watch(2 * ids + id), SHARE);
            owner.unlock(new Key(2 * ids + id), SHARE);
            assertFalse(owner.tryLock(watch(3 * ids + id), EXCLUSIVE));
        }
        for (int id = 0; id < ids; id++) {
            owner.lock(watch(4 * ids), ROW_SHARE);
        }
        for (int id = 0; id < ids; id++) {
            Savepoint released = owner.savepoint();
            owner.lock(watch(4 * ids + 1), ROW_SHARE);
            released.release();
        }
        System.gc();
        long kept = watched.stream().filter(key -> !key.refersTo(null)).count();
        assertTrue(kept <= 3, kept + " keys are kept for the two locks that a rollback would release");
        owner.close();
    }

    /** The locks are also held from before, so that the lock manager has no table to shrink. */
    @Test
    void aRollbackNeedsNoMemoryHoweverManyKeysCollide() throws Exception {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long fewestBytes = Long.MAX_VALUE;
        for (int round = 0; round < 5; round++) { // code that runs for the first time may allocate
            try (Transaction<Key> transaction = client.begin()) {
                lockMany(transaction);
                Savepoint savepoint = transaction.savepoint();
                lockMany(transaction);
                long before = threads.getCurrentThreadAllocatedBytes();
                savepoint.rollback();
                fewestBytes = Math.min(fewestBytes, threads.getCurrentThreadAllocatedBytes() - before);
                locks.status().forEach(row -> transaction.unlock(row.key(), row.mode()));
                assertHeld(List.of(), round);
            }
        }
        assertEquals(0, fewestBytes);
    }

    @Test
    void theIndexGrowsOnlyWithTheLocksThatAreHeld() {
        assertEntriesStayCheap(16, /* dropped= */ false);
        assertEntriesStayCheap(5000, /* dropped= */ true);
    }

    /** An index that has grown too far shows as one large allocation. */
    private void assertEntriesStayCheap(int count, boolean dropped) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long inTheBestRound = Long.MAX_VALUE;
        for (int round = 0; round < 3; round++) { // code that runs for the first time may allocate
            LockJournal<Key> journal = new LockJournal<>(client.session.internals);
            long mostBytes = 0;
            for (int id = 0; id < count; id++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                LockJournal.Entry<Key> entry = journal.entryFor(new Key(id), SHARE, 1);
                mostBytes = Math.max(mostBytes, threads.getCurrentThreadAllocatedBytes() - before);
                if (dropped) {
                    journal.dropIfEmpty(entry);
                }
            }
            inTheBestRound = Math.min(inTheBestRound, mostBytes);
        }
        assertTrue(inTheBestRound < 4096, "one of " + count + " entries took " + inTheBestRound + " bytes");
    }

    @Test
    void aRollbackThatHasAbortedItsXidsCountsEvenIfAKeyThenThrows() throws Exception {
        Transaction<Key> transaction = client.begin();
        transaction.lock(new Key(0), SHARE);
        Savepoint savepoint = transaction.savepoint();
        long subxid = transaction.xid();
        transaction.lock(new Key(0), EXCLUSIVE);
        comparisonsUntilFailure = 0;
        assertThrows(ArithmeticException.class, savepoint::rollback);
        assertEquals(XidStatus.ABORTED, system.status(subxid));
        assertEquals(1, system.statistics().rollbacks());
    }

    private void lockMany(Transaction<Key> transaction) throws Exception {
        for (int id = 0; id < 40; id++) {
            transaction.lock(new Key(id), SHARE);
        }
    }

    private Key watch(int id) {
        Key key = new Key(id);
        watched.add(new WeakReference<>(key));
        return key;
    }
}
