package io.latchwork.lockmanager;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.internal.Modes;
import io.latchwork.internal.Parker;
import io.latchwork.internal.Stopwatch;
import io.latchwork.lwlock.LWLock;
import io.latchwork.testing.Counters;
import io.latchwork.testing.Steps;
import io.latchwork.testing.Stepwise;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Work that is done with partitions locked comes to an end, since everybody else waits for it. */
class BoundedWorkTest {
    @Test
    @ExtendWith(Stepwise.class)
    void aTryForABusyPartitionGivesUp() throws Exception {
        Partition partition = new Partition(new LWLock(), Parker.system(), Stopwatch.STOPPED);
        assertTrue(partition.tryLock());
        Steps.assertEnds(() -> assertFalse(partition.tryLock()));
        partition.unlock();
        assertTrue(partition.tryLock());
    }

    @Test
    @ExtendWith(Stepwise.class)
    void anySetOfModesIsGrantedAndRevokedInOneGo() throws Exception {
        SharedLock lock = new SharedLock();
        Hold holder = new Hold();
        for (int next = 1; next < 1 << Modes.COUNT; next++) {
            int modes = next;
            Steps.assertEnds(() -> lock.grant(holder, modes));
            assertKeepsOutJustTheConflictsOf(modes, lock);
            Steps.assertEnds(() -> lock.revoke(holder, modes));
            assertKeepsOutJustTheConflictsOf(0, lock);
        }
    }

    /** The graph of {@link ReorderingTest#movesThatContradictEachOtherAreGivenUp}. */
    @Test
    @ExtendWith(Stepwise.class)
    void aSearchBacksOutOfAContradictionAtOnce() throws Exception {
        Tangle tangle = new Tangle();
        Locker holderOfFirst = tangle.newRequest(0, SHARE);
        Locker otherHolderOfSecond = tangle.newRequest(1, SHARE);
        Locker start = tangle.newRequest(1, SHARE);
        tangle.newRequest(0, EXCLUSIVE);
        tangle.request(start, 0, SHARE);
        tangle.newRequest(0, EXCLUSIVE);
        tangle.request(otherHolderOfSecond, 0, SHARE);
        tangle.request(holderOfFirst, 1, EXCLUSIVE);
        tangle.newRequest(1, EXCLUSIVE);
        Steps.assertEnds(() -> assertEquals(List.of(), new DeadlockSearch(start).findDeadlock()));
    }

    @Test
    void aSearchGivesUpAtExactlyTenMillionSteps() throws Exception {
        assertFalse(isVictimIfItsOnlyMoveComesAfter(9_999_999));
        assertTrue(isVictimIfItsOnlyMoveComesAfter(10_000_000));
    }

    /** A backend waits for a reader, which must go before a writer that waits for that backend. */
    private static boolean isVictimIfItsOnlyMoveComesAfter(long steps) throws Exception {
        Tangle tangle = new Tangle();
        Locker start = tangle.newRequest(1, SHARE);
        tangle.newRequest(1, EXCLUSIVE);
        tangle.request(tangle.newRequest(0, SHARE), 1, SHARE);
        tangle.request(start, 0, EXCLUSIVE);

        WaitGraph beforeTheMove = new WaitGraph(Map.of());
        beforeTheMove.cycleThrough(start, false);
        beforeTheMove.cycleThrough(start, true);
        DeadlockSearch search = new DeadlockSearch(start);
        Counters.set(search, "waitersArranged", steps - beforeTheMove.steps());
        return !search.findDeadlock().isEmpty();
    }

    private static void assertKeepsOutJustTheConflictsOf(int held, SharedLock lock) {
        for (LockMode mode : LockMode.values()) {
            assertEquals(Modes.conflict(mode, held), lock.placeFor(new Hold(), mode) != SharedLock.GRANT_NOW);
        }
    }
}
