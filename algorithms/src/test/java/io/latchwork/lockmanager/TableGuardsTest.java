package io.latchwork.lockmanager;

import static io.latchwork.LockMode.EXCLUSIVE;
import static io.latchwork.LockMode.SHARE;
import static io.latchwork.internal.SharedTable.FOREVER;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Hashes;
import io.latchwork.internal.OwnKey;
import io.latchwork.internal.Waits;
import io.latchwork.testing.Background.Action;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Which partitions are locked while a call looks at the table, and while it sleeps for one of them. */
class TableGuardsTest {
    private static final int PARTITIONS = 3;

    private final Interludes others = new Interludes();
    private final LockManager<Integer> locks = others.<Integer>builder()
            .sizes(PARTITIONS, 4)
            .deadlockTimeout(Duration.ZERO)
            .build();
    private final Backend<Integer> ann = locks.connect("ann");
    private final Backend<Integer> bob = locks.connect("bob");

    @AfterEach
    void nothingIsLeft() {
        ann.close();
        bob.close();
        others.assertNothingIsLeftIn(locks);
    }

    @Test
    void aListingLocksAllPartitionsAndASearchForHoldersOne() throws Exception {
        List<List<Integer>> seen = new ArrayList<>();
        ann.lock(hashIn(1), SHARE);
        locks.table.freezeAndList(() -> seen.add(locked()), lock -> seen.add(locked()));
        locks.table.forEachConflict(
                bob.locker, hashIn(1), hashIn(1), EXCLUSIVE, (partition, hold) -> seen.add(locked()));
        assertEquals(List.of(List.of(0, 1, 2), List.of(0, 1, 2), List.of(1)), seen);
    }

    @Test
    void aTransferThatComesTooLateLeavesAndCountsNothing() {
        for (Object key : List.of(1, new OwnKey(1))) {
            locks.table.adopt(ann.locker, key, hashIn(2), () -> {
                assertEquals(List.of(2), locked());
                return 0;
            });
        }
        assertEquals(0, locks.statistics().transfers());
        assertEquals(0, locks.statistics().materializedVxids());
    }

    @Test
    void aListingLetsGoOfTheOtherPartitionsSixtyFourTimes() {
        keepTheLastPartitionBusyUntil(others.guard(2)::unlockExclusive);
        assertEquals(List.of(), locks.status());
    }

    @Test
    void aListingThatIsStruckInItsSleepUnlocksWhatItHad() {
        keepTheLastPartitionBusyUntil(() -> {
            throw new StackOverflowError("injected");
        });
        assertThrows(StackOverflowError.class, locks::status);
        assertEquals(List.of(2), locked());
        others.guard(2).unlockExclusive();
    }

    @Test
    void aWaiterThatIsGrantedWhileItStopsTheTableIsNoVictim() throws Exception {
        OwnKey key = new OwnKey("k");
        Waits.Internals<Integer> anns = Waits.internalsOf(ann);
        anns.hold(key, hashIn(1));
        bob.lock(hashIn(2), EXCLUSIVE);
        others.atNextSleeps(
                () -> {
                    others.guard(0).lockExclusive();
                    assertTrue(Waits.internalsOf(bob).awaitRelease(key, hashIn(1), FOREVER));
                    bob.unlockAll();
                },
                () -> {
                    anns.release(key, hashIn(1));
                    others.guard(0).unlockExclusive();
                });
        ann.lock(hashIn(2), SHARE);
        assertEquals(0, locks.statistics().deadlocks());
    }

    /** The last partition is taken again whenever a listing starts over, until it sleeps while it holds the others. */
    private void keepTheLastPartitionBusyUntil(Action end) {
        others.guard(2).lockExclusive();
        for (int retreat = 0; retreat < 64; retreat++) {
            others.atNextSleeps(() -> passOn(2, 0), () -> passOn(0, 2));
        }
        others.atNextSleeps(() -> {
            assertEquals(List.of(0, 1, 2), locked());
            end.run();
        });
    }

    private void passOn(int from, int to) {
        assertEquals(List.of(from), locked());
        others.guard(to).lockExclusive();
        others.guard(from).unlockExclusive();
    }

    private List<Integer> locked() {
        return IntStream.range(0, PARTITIONS)
                .filter(partition -> !others.isFree(partition))
                .boxed()
                .toList();
    }

    private static int hashIn(int partition) {
        return IntStream.iterate(0, hash -> hash + 1)
                .filter(hash -> Hashes.index(hash, PARTITIONS) == partition)
                .findFirst()
                .orElseThrow();
    }
}
