package io.latchwork.lockmanager;

import static io.latchwork.LockMode.EXCLUSIVE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.kit.Checked;
import io.latchwork.kit.Verdict;
import io.latchwork.properties.Stage;
import io.latchwork.properties.Stage.Actor;
import io.latchwork.properties.Stage.Phase;
import io.latchwork.testing.Background;
import org.junit.jupiter.api.Test;

/** Nobody depends on a thread that they have no conflict with. A staged thread, like one with no carrier, runs only when told to. */
class BystandersCheck {
    // Their own hashes, with two partitions.
    private static final int IN_FIRST_PARTITION = 0;
    private static final int IN_LAST_PARTITION = 1;

    @Test
    void aCheckThatFindsNoCycleLeavesOtherPartitionsAlone() throws Exception {
        try (Stage stage = new Stage()) {
            LockManager<Object> manager =
                    LockManagerOperations.waiting(1, stage).sizes(2, 2).build();
            Backend<Object> holder = manager.connect("holder");
            holder.lock(IN_FIRST_PARTITION, EXCLUSIVE);
            Actor waiter = stage.start(() -> {
                manager.connect("waiter").lock(IN_FIRST_PARTITION, EXCLUSIVE);
                return true;
            });
            Background.Action vacate = SlowKey.occupyPartition(manager, IN_LAST_PARTITION);
            waiter.expire();
            waiter.proceed();
            holder.unlockAll();
            waiter.proceed();
            assertSame(Phase.FINISHED, waiter.phase(), "its check waits for the other partition");
            vacate.run();
        }
        Checked.within(Verdict.SAMPLED, "one waiter beside a busy partition");
    }

    @Test
    void aSleepingListingHoldsNoPartition() throws Exception {
        try (Stage stage = new Stage()) {
            LockManager<Object> manager =
                    LockManagerOperations.waiting(1, stage).sizes(2, 2).build();
            Background.Action vacate = SlowKey.occupyPartition(manager, IN_LAST_PARTITION);
            Actor listing = stage.start(() -> manager.status().size());
            assertTrue(listing.isAsleep());
            Actor bystander = stage.start(() -> manager.connect("b").tryLock(IN_FIRST_PARTITION, EXCLUSIVE));
            assertSame(Phase.FINISHED, bystander.phase(), "a try waits for the listing");
            vacate.run();
            listing.proceed();
            assertEquals(1, listing.result());
        }
        Checked.within(Verdict.SAMPLED, "one listing beside a busy partition");
    }

    @Test
    void thoseWhoAwaitAHolderGoOnTogether() throws Exception {
        try (Stage stage = new Stage()) {
            LockManager<Object> manager =
                    LockManagerOperations.waiting(1, stage).build();
            Backend<Object> holder = manager.connect("holder");
            holder.lock("t", EXCLUSIVE);
            Actor[] waiters = new Actor[2];
            for (int i = 0; i < waiters.length; i++) {
                waiters[i] = stage.start(() -> {
                    manager.connect("waiter").awaitConflicting("t", EXCLUSIVE);
                    return true;
                });
            }
            holder.unlockAll();
            waiters[1].proceed();
            assertSame(Phase.FINISHED, waiters[1].phase(), "the second waits for the first to run");
        }
        Checked.within(Verdict.SAMPLED, "two waiters, of which the first never runs");
    }
}
