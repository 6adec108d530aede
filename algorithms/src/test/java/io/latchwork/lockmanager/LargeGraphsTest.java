package io.latchwork.lockmanager;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.ROW_EXCLUSIVE;
import static io.latchwork.LockMode.ROW_SHARE;
import static io.latchwork.LockMode.SHARE;
import static io.latchwork.testing.Counts.MANY;
import static io.latchwork.testing.Counts.POWERS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.internal.Modes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holders, queues and cycles of more than 2^16 backends. */
class LargeGraphsTest {
    private final Tangle tangle = new Tangle();
    private int wakeUps;

    @ParameterizedTest
    @EnumSource(names = {"ACCESS_SHARE", "ROW_SHARE", "ROW_EXCLUSIVE", "SHARE"})
    void anyNumberOfHoldersKeepsOutJustTheModesThatConflict(LockMode held) {
        List<Locker> holders = new ArrayList<>();
        while (holders.size() < MANY) {
            holders.add(tangle.newRequest(0, held));
            assertGrantsBeside(holders.size(), held);
        }
        for (int gone = 1; gone < MANY; gone++) {
            tangle.release(holders.get(gone), 0, held);
            assertGrantsBeside(MANY - gone, held);
        }
        tangle.release(holders.get(0), 0, held);
        assertNull(tangle.lockOf(0));
    }

    @Test
    void oneReleaseGrantsAndWakesEveryReaderUpToTheNextWriter() {
        Locker first = tangle.newRequest(0, EXCLUSIVE);
        List<Locker> readers = newRequests(0, SHARE);
        Locker writer = tangle.newRequest(0, EXCLUSIVE);
        Locker late = tangle.newRequest(0, SHARE);
        assertEquals(MANY + 1, writer.waiting.blockers().size());
        Partition partition = writer.waiting.partition;
        tangle.others.atEachWakeUp(() -> wakeUps++);

        partition.lock();
        tangle.release(first, 0, EXCLUSIVE);
        partition.unlock();
        assertEquals(MANY, wakeUps);
        for (Locker reader : readers) {
            assertNull(reader.waiting);
            assertEquals(2, tangle.lockOf(0).queue().size());
            tangle.release(reader, 0, SHARE);
        }
        assertNull(writer.waiting);
        assertEquals(List.of(late.waiting), tangle.lockOf(0).queue());
    }

    @Test
    void aHolderGoesJustAheadOfTheWaiterThatItBlocksHoweverFarBack() {
        tangle.newRequest(0, ROW_EXCLUSIVE);
        Locker holder = tangle.newRequest(0, ROW_SHARE);
        newRequests(0, SHARE);
        Locker blocked = tangle.newRequest(0, EXCLUSIVE);
        tangle.request(holder, 0, SHARE);
        List<Request> queue = tangle.lockOf(0).queue();
        assertEquals(List.of(holder.waiting, blocked.waiting), queue.subList(MANY, queue.size()));
    }

    @Test
    void aCycleIsFoundThroughAnyOneOfManyHoldersThatWait() {
        int otherLocks = 300;
        Locker idle = tangle.newLocker();
        for (int key = 2; key < 2 + otherLocks; key++) {
            tangle.request(idle, key, EXCLUSIVE);
        }
        List<Locker> suspects = new ArrayList<>();
        for (int i = 0; i <= MANY; i++) {
            Locker holder = tangle.newRequest(0, SHARE);
            if (i % (MANY / 2) == 0) {
                suspects.add(holder);
            } else {
                tangle.request(holder, 2 + i % otherLocks, SHARE);
            }
        }
        Locker checker = tangle.request(tangle.newRequest(1, EXCLUSIVE), 0, EXCLUSIVE);
        for (Locker suspect : suspects) {
            tangle.request(suspect, 1, SHARE);
            assertTrue(tangle.probe(checker));
            assertEquals(List.of(checker, suspect), deadlockOf(checker));
            tangle.withdraw(suspect);
        }
        assertFalse(tangle.probe(checker));
    }

    @Test
    void aLongChainIsADeadlockOnlyWhileItIsClosed() {
        List<Locker> ring = IntStream.range(0, MANY)
                .mapToObj(key -> tangle.newRequest(key, EXCLUSIVE))
                .toList();
        for (int key = 1; key < MANY; key++) {
            tangle.request(ring.get(key - 1), key, EXCLUSIVE);
        }
        Locker first = ring.get(0);
        assertFalse(tangle.probe(first));
        tangle.request(ring.get(MANY - 1), 0, EXCLUSIVE);
        assertTrue(tangle.probe(first));
        assertTrue(ring.equals(deadlockOf(first)));
        tangle.withdraw(ring.get(MANY - 2));
        assertFalse(tangle.probe(first));
        assertEquals(List.of(), deadlockOf(first));
    }

    @Test
    void aCycleThroughALongQueueMovesOneRequestAndNoOther() {
        tangle.newRequest(0, ROW_EXCLUSIVE);
        Locker holder = tangle.newRequest(0, ROW_SHARE);
        newRequests(0, SHARE);
        Locker writer = tangle.newRequest(0, EXCLUSIVE);
        newRequests(0, SHARE);
        Locker last = tangle.request(tangle.newRequest(1, EXCLUSIVE), 0, ROW_SHARE);
        tangle.request(holder, 1, SHARE);
        assertTrue(tangle.probe(writer));
        assertTrue(tangle.probe(last));

        List<Request> expected = new ArrayList<>(tangle.lockOf(0).queue());
        expected.add(MANY, expected.remove(expected.size() - 1));
        DeadlockSearch search = new DeadlockSearch(last);
        assertEquals(List.of(), search.findDeadlock());
        assertTrue(expected.equals(search.newQueues().get(tangle.lockOf(0))));
    }

    @Test
    void aNoteThatALockIsClearDoesNotComeTrueAgainManyWaitsLater() {
        Locker first = tangle.newRequest(0, EXCLUSIVE);
        Locker second = tangle.newRequest(1, EXCLUSIVE);
        tangle.request(first, 1, EXCLUSIVE);
        assertFalse(CycleProbe.meetsCycleThrough(first.waiting, 1));
        tangle.request(second, 0, EXCLUSIVE);
        for (long later : POWERS) {
            assertTrue(CycleProbe.meetsCycleThrough(second.waiting, later));
            assertTrue(CycleProbe.meetsCycleThrough(second.waiting, later + 1));
        }
    }

    private List<Locker> newRequests(int key, LockMode mode) {
        return IntStream.range(0, MANY)
                .mapToObj(i -> tangle.newRequest(key, mode))
                .toList();
    }

    private static List<Locker> deadlockOf(Locker checker) {
        return new DeadlockSearch(checker)
                .findDeadlock().stream().map(edge -> edge.waiter().locker()).toList();
    }

    private void assertGrantsBeside(int holders, LockMode held) {
        SharedLock lock = tangle.lockOf(0);
        Hold outsider = new Hold();
        for (LockMode asked : LockMode.values()) {
            boolean fits = !Modes.conflict(asked, Modes.of(held));
            assertEquals(fits, lock.placeFor(outsider, asked) == SharedLock.GRANT_NOW);
            assertEquals(fits || holders == 1, lock.placeFor(lock.oldest(), asked) == SharedLock.GRANT_NOW);
        }
    }
}
