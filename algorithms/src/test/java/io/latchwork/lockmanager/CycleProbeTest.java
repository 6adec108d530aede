package io.latchwork.lockmanager;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.ROW_EXCLUSIVE;
import static io.latchwork.LockMode.ROW_SHARE;
import static io.latchwork.LockMode.SHARE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

/** A probe goes from partition to partition while the table changes. */
class CycleProbeTest {
    private final Tangle tangle = new Tangle();
    private final Interludes others = tangle.others;

    @Test
    void besideACycleItVisitsEachWaitOnceAndLeavesNoNote() {
        Locker first = tangle.newRequest(0, EXCLUSIVE);
        Locker second = tangle.newRequest(1, EXCLUSIVE);
        tangle.request(first, 2, EXCLUSIVE);
        tangle.request(first, 1, EXCLUSIVE);
        tangle.request(second, 0, EXCLUSIVE);
        Locker bystander = tangle.newRequest(2, SHARE);

        // The partitions are busy in turn, so each visit is a sleep. The last one finds that it has come round.
        others.guard(0).lockExclusive();
        others.atNextSleeps(() -> passOn(0), () -> passOn(1), () -> passOn(0), () -> passOn(1));
        assertFalse(tangle.probe(bystander));
        assertFalse(others.isFree(0), "it stopped early");
        assertFalse(tangle.isNotedAsClear(0) || tangle.isNotedAsClear(1) || tangle.isNotedAsClear(2));
    }

    @Test
    void aWaitThatEndsBeforeItsPartitionIsFreeIsNotFollowed() {
        Locker first = tangle.newRequest(0, EXCLUSIVE);
        Locker second = tangle.newRequest(1, EXCLUSIVE);
        tangle.request(first, 1, EXCLUSIVE);
        tangle.request(second, 0, EXCLUSIVE);
        others.guard(1).lockExclusive();
        others.atNextSleeps(() -> {
            tangle.withdraw(first);
            others.guard(1).unlockExclusive();
        });
        assertFalse(tangle.probe(second));
    }

    /** Both ask for SHARE, so neither waits for the other in the queue, and the same modes are in their way. */
    @Test
    void anUpgraderBlocksAWaiterThatAsksForTheSameMode() {
        Locker upgrader = tangle.newRequest(0, ROW_EXCLUSIVE);
        Locker holder = tangle.newRequest(0, ROW_EXCLUSIVE);
        Locker waiter = tangle.newRequest(1, EXCLUSIVE);
        tangle.request(waiter, 0, SHARE);
        tangle.request(holder, 1, SHARE);
        tangle.request(upgrader, 0, SHARE);
        assertTrue(tangle.probe(upgrader));
    }

    @Test
    void aWaiterThatIsOnNoCycleDoesNotAnswerForOneThatMoreHoldersBlock() {
        Locker reader = tangle.newRequest(0, ROW_SHARE);
        tangle.newRequest(0, ROW_EXCLUSIVE);
        Locker first = tangle.newRequest(0, SHARE);
        Locker second = tangle.request(tangle.newRequest(1, EXCLUSIVE), 0, EXCLUSIVE);
        tangle.request(reader, 1, SHARE);
        assertFalse(tangle.probe(first));
        assertTrue(tangle.probe(second));
    }

    @Test
    void aQueueThatOnlyGrowsIsNotSummarizedAgain() {
        tangle.newRequest(0, EXCLUSIVE);
        Locker first = tangle.newRequest(0, SHARE);
        assertFalse(tangle.probe(first));
        first.waiting.place = -1; // a second visit would put this right
        Locker second = tangle.newRequest(0, SHARE);
        assertFalse(tangle.probe(second));
        assertEquals(List.of(-1, 1), List.of(first.waiting.place, second.waiting.place));
    }

    private void passOn(int from) {
        assertTrue(others.guard(1 - from).tryLockExclusive(), "it holds one partition while it waits for another");
        others.guard(from).unlockExclusive();
    }
}
