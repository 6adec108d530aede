package io.latchwork.lockmanager;

import static io.latchwork.LockMode.ACCESS_EXCLUSIVE;
import static io.latchwork.LockMode.ACCESS_SHARE;
import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.ROW_EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static io.latchwork.testing.Counts.MANY;
import static io.latchwork.testing.Counts.isEdge;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.internal.Stopwatch;
import io.latchwork.lazyvxid.Vxid;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** More than 2^16 backends, keys, holds and waits, and then none again. */
class LargeCountsTest {
    private final Interludes others = new Interludes();

    @Test
    void everyOneOfManyBackendsIsListedAndInTheWayUntilItCloses() throws Exception {
        LockManager<Integer> manager =
                others.<Integer>builder().maxBackends(MANY + 1).fastPathSlots(1).build();
        Backend<Integer> asker = manager.connect("asker");
        List<Backend<Integer>> holders = new ArrayList<>();
        while (holders.size() < MANY) {
            Backend<Integer> holder = manager.connect("b" + holders.size());
            holder.begin();
            holder.lock(0, ACCESS_SHARE);
            holders.add(holder);
        }
        assertThrows(IllegalStateException.class, () -> manager.connect("one too many"));
        assertEquals(MANY, manager.status().size());
        assertEquals(MANY, manager.vxidStatus().size());
        LockTimeoutException refusal =
                assertThrows(LockTimeoutException.class, () -> asker.lock(0, ACCESS_EXCLUSIVE, Duration.ZERO));
        assertEquals(MANY, refusal.blockers().size());
        assertEquals(MANY, manager.statistics().transfers());

        // The newest closes last, so a wait that keeps too few of the holders ends early.
        Backend<Integer> newest = holders.remove(MANY - 1);
        others.atNextSleeps(
                () -> {
                    for (int left = MANY; left > 1; left--) {
                        if (isEdge(left)) {
                            assertFalse(newest.tryLock(0, ACCESS_EXCLUSIVE));
                        }
                        holders.remove(left - 2).close();
                    }
                    assertTrue(newest.tryLock(0, ACCESS_EXCLUSIVE));
                },
                newest::close);
        asker.awaitConflicting(0, ACCESS_EXCLUSIVE);
        others.assertNothingIsLeftIn(manager);
        assertEquals(MANY, manager.statistics().fastPathHits());
        assertTrue(manager.connect("next").tryLock(0, ACCESS_EXCLUSIVE));
    }

    @ParameterizedTest
    @EnumSource(names = {"ROW_EXCLUSIVE", "EXCLUSIVE"})
    void eachOfManyKeysIsHeldUntilItIsUnlocked(LockMode mode) throws Exception {
        LockManager<Integer> manager =
                others.<Integer>builder().fastPathSlots(1024).build();
        Backend<Integer> holder = manager.connect("holder");
        Backend<Integer> other = manager.connect("other");
        for (int key = 0; key < MANY; key++) {
            holder.lock(key, mode);
        }
        assertEquals(MANY, manager.status().size());
        for (int key = 0; key < MANY; key++) {
            assertFalse(other.tryLock(key, SHARE));
            holder.unlock(key, mode);
            assertTrue(other.tryLock(key, SHARE));
            if (isEdge(MANY - key)) { // tables shrink when something is added
                holder.lock(-1, mode);
                holder.unlock(-1, mode);
            }
        }
        other.unlockAll();
        assertEquals(List.of(), manager.status());
        others.assertNothingIsLeftIn(manager);
    }

    @Test
    void aLockIsUnlockedAsOftenAsItWasTaken() throws Exception {
        LockManager<Integer> manager = others.<Integer>builder().build();
        Backend<Integer> holder = manager.connect("holder");
        Backend<Integer> other = manager.connect("other");
        List<LockMode> modes = List.of(ROW_EXCLUSIVE, EXCLUSIVE);
        for (int i = 0; i < 2 * MANY; i++) {
            holder.lock(0, modes.get(i % 2));
        }
        for (int i = 0; i < 2 * MANY; i++) {
            assertFalse(other.tryLock(0, SHARE));
            holder.unlock(0, modes.get(i / MANY));
        }
        others.assertNothingIsLeftIn(manager);
    }

    @Test
    void manyLongWaitsForOneTransactionAfterAnotherAreCounted() throws Exception {
        LockManager<Integer> manager =
                others.<Integer>builder().stopwatch(new Stopwatch(others)).build();
        Backend<Integer> runner = manager.connect("runner");
        Backend<Integer> waiter = manager.connect("waiter");
        Duration timeout = Duration.ofNanos((1L << 32) + 1);
        Vxid first = runner.begin();
        for (int i = 0; i < MANY; i++) {
            runner.end();
            assertFalse(waiter.tryAwaitEnd(runner.begin(), timeout));
            assertTrue(first.hasEnded());
        }
        runner.end();
        LockManagerStatistics counts = manager.statistics();
        assertEquals(MANY, counts.waits());
        assertEquals(MANY, counts.timeouts());
        assertEquals(MANY, counts.materializedVxids());
        assertEquals(timeout.multipliedBy(MANY), counts.waitTime());
        others.assertNothingIsLeftIn(manager);
    }
}
