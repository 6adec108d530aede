package io.latchwork.groupclog;

import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock;
import io.latchwork.testing.Background;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitLogStatisticsTest {
    private static final long PAGE = 32_768;

    private static List<Long> cacheCounts(CommitLog log) {
        CommitLogStatistics counts = log.statistics();
        return List.of(counts.hits(), counts.misses(), counts.pagesRead(), counts.pagesWritten());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void hitsMissesReadsAndWritesOfAllBanksAreAddedUp(boolean countsReads) throws IOException {
        CommitLog.Builder builder = CommitLog.builder().buffers(2).banks(2);
        CommitLog log = (countsReads ? builder.countCachedReads() : builder).open(PageStore.inMemory());
        log.setStatus(1, COMMITTED); // a miss
        log.setStatus(2, COMMITTED);
        log.setStatus(PAGE, COMMITTED); // a miss in the other bank
        log.setStatus(PAGE + 1, COMMITTED);
        for (int i = 0; i < 10; i++) {
            log.status(1);
        }
        long hits = countsReads ? 12 : 2;
        assertEquals(List.of(hits, 2L, 2L, 0L), cacheCounts(log));

        log.status(2 * PAGE); // pushes out a dirty page
        log.status(1); // and a clean one
        assertEquals(List.of(hits, 4L, 4L, 1L), cacheCounts(log));
        log.close();
        assertEquals(List.of(hits, 4L, 4L, 2L), cacheCounts(log));
    }

    @Test
    void twoWhoMissTogetherShareOneReadAndTheCountsDoNotWaitForIt() throws Exception {
        Semaphore flush = new Semaphore(0);
        CommitLog log = CommitLog.builder()
                .buffers(1)
                .logFlush(position -> flush.acquireUninterruptibly())
                .open(PageStore.inMemory());
        log.setStatus(1, COMMITTED, 70);
        Background<?> first = Background.call(() -> log.status(PAGE)).asleep();
        Background<?> second = Background.call(() -> log.status(PAGE)).asleep();
        assertEquals(List.of(0L, 2L, 2L, 0L), cacheCounts(log));
        flush.release();
        first.result();
        second.result();
        assertEquals(List.of(0L, 3L, 2L, 1L), cacheCounts(log));
    }

    @Test
    void groupsAreCountedWithTheirLeadersAndALoneWaiterIsNoGroup() throws Exception {
        List<LWLock> locks = new ArrayList<>();
        CommitLog log = CommitLog.builder()
                .toy(
                        () -> {
                            locks.add(new LWLock());
                            return locks.get(locks.size() - 1);
                        },
                        Parker.system())
                .buffers(1)
                .open(PageStore.inMemory());
        log.setStatus(1, COMMITTED);
        for (int size : new int[] {5, 1, 2}) {
            locks.forEach(LWLock::lockExclusive);
            List<Background<?>> writers = new ArrayList<>();
            for (int i = 0; i < size; i++) {
                writers.add(Background.run(() -> log.setStatus(1, COMMITTED)).asleep());
            }
            locks.forEach(LWLock::unlockExclusive);
            for (Background<?> writer : writers) {
                writer.result();
            }
        }
        assertEquals(5, log.statistics().groups().followers());
        assertEquals(
                "8 hits, 1 misses, 1 pages read, 0 written, 2 groups, mean size 3.5, largest 5",
                log.statistics().toString());
    }

    @Test
    void theGroupsOfBanksAreAddedUp() {
        assertEquals("0 groups, mean size 0.0, largest 0", new GroupStatistics(0, 0, 0).toString());
        GroupStatistics sum = new GroupStatistics(1, 4, 5).plus(new GroupStatistics(3, 6, 4));
        assertEquals(List.of(4L, 10L, 5), List.of(sum.groups(), sum.followers(), sum.largestGroup()));
    }

    @Test
    void aChangeThatJoinsAGroupAfterItsMissIsNoHit() throws Exception {
        List<LWLock> locks = new ArrayList<>();
        WatchedStore store = new WatchedStore();
        Supplier<LWLock> noted = () -> {
            locks.add(new LWLock());
            return locks.get(locks.size() - 1);
        };
        CommitLog log =
                store.open(CommitLog.builder().toy(noted, Parker.system()).buffers(1));
        log.setStatus(1, COMMITTED);
        store.beforeNext("write 0", () -> locks.removeIf(lock -> !lock.tryLockExclusive()));
        Background<?> writer = Background.run(() -> log.setStatus(WatchedStore.PAGE, COMMITTED))
                .asleep();
        locks.forEach(LWLock::unlockExclusive);
        writer.result();
        assertEquals(List.of(0L, 2L, 2L, 1L), cacheCounts(log));
    }
}
