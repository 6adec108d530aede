package io.latchwork.groupclog;

import static io.latchwork.groupclog.WatchedStore.PAGE;
import static io.latchwork.groupclog.XidStatus.ABORTED;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.groupclog.XidStatus.IN_PROGRESS;
import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** Which pages a commit log keeps, and what it asks of its store. */
class PageCacheTest {
    private final WatchedStore store = new WatchedStore();

    @Test
    void thePageUsedLongestAgoMakesRoomAndIsWrittenOnlyIfChanged() throws IOException {
        for (int buffers : new int[] {1, 2, 3, 5, 8}) {
            Random random = new Random(buffers);
            CommitLog log = store.open(buffers);
            Map<Integer, Integer> lastUse = new HashMap<>(); // time is counted in misses
            Comparator<Integer> age =
                    Comparator.<Integer, Integer>comparing(lastUse::get).thenComparing(page -> page);
            Set<Integer> changed = new HashSet<>();
            int misses = 0;
            for (int step = 0; step < 300; step++) {
                int page = random.nextInt(buffers + 3);
                List<String> expected = new ArrayList<>();
                if (!lastUse.containsKey(page)) {
                    misses++;
                    expected.add("read " + page);
                    if (lastUse.size() == buffers) {
                        Integer victim = Collections.min(lastUse.keySet(), age);
                        lastUse.remove(victim);
                        if (changed.remove(victim)) {
                            expected.add("write " + victim);
                        }
                    }
                }
                lastUse.put(page, misses);
                if (random.nextBoolean()) {
                    log.setStatus((long) page * PAGE, COMMITTED);
                    changed.add(page);
                } else {
                    log.status((long) page * PAGE);
                }
                assertEquals(expected, store.newCalls(), buffers + " buffers, step " + step);
            }
        }
    }

    @Test
    void theBanksShareAllTheBuffersEvenly() throws IOException {
        assertShared(CommitLog.builder(), 128, 8);
        assertShared(CommitLog.builder().buffers(31), 31, 1);
        assertShared(CommitLog.builder().buffers(33), 33, 2);
        assertShared(CommitLog.builder().buffers(63), 63, 2);
        assertShared(CommitLog.builder().buffers(7).banks(4), 7, 4);
        assertShared(CommitLog.builder().buffers(4).banks(4), 4, 4);
        assertShared(CommitLog.builder().buffers(40).banks(1), 40, 1);
    }

    /** Changes the pages of each bank in turn, until one has to be written to make room. */
    private void assertShared(CommitLog.Builder builder, int buffers, int banks) throws IOException {
        CommitLog log = store.open(builder);
        int total = 0;
        for (int bank = 0; bank < banks; bank++) {
            int kept = -1;
            while (log.statistics().pagesWritten() == bank && kept <= buffers) {
                kept++;
                log.setStatus(((long) kept * banks + bank) * PAGE, COMMITTED);
            }
            assertTrue(kept == buffers / banks || kept == buffers / banks + 1, kept + " of " + buffers);
            total += kept;
        }
        assertEquals(buffers, total);
    }

    @Test
    void theLimitsOfTheSettingsAreExact() {
        Class<IllegalArgumentException> bad = IllegalArgumentException.class;
        CommitLog.Builder builder = CommitLog.builder().buffers(1).buffers(131_072);
        assertRefused(bad, "131073", () -> builder.buffers(131_073));
        for (int banks : new int[] {0, -1, 6, Integer.MIN_VALUE}) {
            assertRefused(bad, "power of two", () -> builder.banks(banks));
        }
        assertRefused(NullPointerException.class, "flush", () -> builder.logFlush(null));
        assertRefused(NullPointerException.class, "end", () -> builder.logEnd(null));
        assertRefused(NullPointerException.class, "store", () -> builder.open((PageStore) null));
    }

    @Test
    void aCheckpointWritesEachChangeOnce() throws IOException {
        CommitLog log = store.open(2);
        log.setStatus(1, COMMITTED);
        log.status(PAGE);
        log.checkpoint();
        log.checkpoint();
        log.status(2 * PAGE);
        assertEquals(List.of("read 0", "read 1", "write 0", "sync", "sync", "read 2"), store.newCalls());
    }

    @Test
    void aStatusWithoutAPositionNeedsNoLog() throws IOException {
        List<String> asked = new ArrayList<>();
        CommitLog log = store.open(CommitLog.builder()
                .logFlush(position -> asked.add("flush " + position))
                .logEnd(() -> {
                    asked.add("end");
                    return 1;
                }));
        log.setStatus(1, COMMITTED);
        log.checkpoint();
        assertEquals(List.of(), asked);
        log.setStatus(2, COMMITTED, 1);
        log.checkpoint();
        assertEquals(List.of("end", "flush 1"), asked);
    }

    @Test
    void aPageThatCouldNotBeWrittenIsWrittenByWhateverComesNext() throws Exception {
        for (int first = 0; first < 2; first++) {
            for (int next = 0; next < 3; next++) {
                WatchedStore failing = new WatchedStore();
                CommitLog log = failing.open(1);
                List<Background.Action> writers = List.of(log::checkpoint, () -> log.status(PAGE), log::close);
                log.setStatus(1, COMMITTED);
                failing.failNext("write 0");
                assertRefused(IOException.class, "injected", writers.get(first)::run);
                assertEquals(COMMITTED, log.status(1));
                Background.run(writers.get(next)).result();
                assertEquals(COMMITTED, failing.stored(1));
                assertEquals(1, log.statistics().pagesWritten());
            }
        }
    }

    @Test
    void aFailedReadChangesNothing() throws Exception {
        CommitLog log = store.open(1);
        log.setStatus(1, COMMITTED);
        store.failNext("read 1");
        assertRefused(IOException.class, "injected", () -> log.setStatus(PAGE, ABORTED));
        assertEquals(COMMITTED, log.status(1));
        assertEquals(1, log.statistics().pagesRead());
        assertEquals(IN_PROGRESS, Background.call(() -> log.status(PAGE)).result());
    }

    @Test
    void aPageIsNotReadAgainUntilItHasBeenWritten() throws Exception {
        CommitLog log = store.open(1);
        log.setStatus(1, COMMITTED);
        Semaphore write = store.holdNext("write 0");
        Background<?> evicts = Background.call(() -> log.status(PAGE)).asleep();
        Background<?> reads = Background.call(() -> log.status(1)).asleep();
        Background<?> sets = Background.run(() -> log.setStatus(2, ABORTED)).asleep();
        Background<?> checkpoint = Background.run(log::checkpoint).asleep();
        assertEquals(List.of("read 0", "read 1", "write 0"), store.newCalls());
        write.release();
        assertEquals(COMMITTED, reads.result());
        for (Background<?> call : List.of(evicts, sets, checkpoint)) {
            call.result();
        }
        log.close();
        assertEquals(List.of(COMMITTED, ABORTED), List.of(store.stored(1), store.stored(2)));
    }

    @Test
    void aTruncationSavesItsHorizonFirstAndForgetsOnlyWholePages() throws IOException {
        CommitLog log = store.open(CommitLog.builder().buffers(4).banks(2));
        for (long page = 0; page < 4; page++) {
            log.setStatus(page * PAGE + 3, COMMITTED);
        }
        store.newCalls();
        store.failNext("saveHorizon 13");
        assertRefused(IOException.class, "injected", () -> log.truncateBefore(13));
        assertEquals(COMMITTED, log.status(3));
        store.failNext("discardBefore 3");
        assertRefused(IOException.class, "injected", () -> log.truncateBefore(13));
        assertEquals(List.of("saveHorizon 13", "saveHorizon 13", "discardBefore 3"), store.newCalls());
        log.truncateBefore(13);
        log.truncateBefore(0);
        log.checkpoint();
        assertEquals(List.of("discardBefore 3", "discardBefore 3", "write 3", "sync"), store.newCalls());
        assertEquals(13, store.open(1).oldestXid());
        assertEquals(COMMITTED, store.stored(15));
    }

    @Test
    void whoeverWaitsForAPageThatIsTruncatedMeanwhileIsRefused() throws Exception {
        CommitLog log = store.open(1);
        Semaphore read = store.holdNext("read 2");
        Background<?> busy = Background.call(() -> log.status(2 * PAGE)).asleep();
        Background<?> reads = Background.call(() -> log.status(1)).asleep();
        Background<?> sets = Background.run(() -> log.setStatus(1, COMMITTED)).asleep();
        Background<?> truncation =
                Background.run(() -> log.truncateBefore(PAGE)).asleep();
        read.release();
        busy.result();
        truncation.result();
        assertInstanceOf(IllegalArgumentException.class, reads.thrown());
        assertInstanceOf(IllegalArgumentException.class, sets.thrown());
        assertEquals(List.of("read 2", "saveHorizon 4", "discardBefore 1"), store.newCalls());
        assertEquals(3, log.statistics().misses());
    }

    @Test
    void theFirstUnusedXidIsRightForEveryPlaceInAPage() throws IOException {
        for (int horizon = 0; horizon < 3 * PAGE; horizon++) {
            for (int xid = 0; xid < 3 * PAGE; xid++) {
                WatchedStore fresh = new WatchedStore();
                CommitLog log = fresh.open(CommitLog.builder().buffers(2).banks(2));
                log.setStatus(xid, ABORTED);
                log.setStatus(0, ABORTED);
                log.truncateBefore(horizon);
                long expected = Math.max(horizon, xid + 1);
                assertEquals(expected, log.firstUnusedXid());
                log.close();
                assertEquals(expected, fresh.open(1).firstUnusedXid());
            }
        }
    }

    @Test
    void theFirstUnusedXidReadsOnlyTheLastPage() throws IOException {
        CommitLog log = store.open(1);
        log.setStatus(5 * PAGE, IN_PROGRESS);
        store.newCalls();
        store.failNext("read 6");
        assertTrue(log.firstUnusedXid() >= 5 * PAGE);
        assertEquals(List.of("lastPage"), store.newCalls());
    }

    @Test
    void theStoreInMemoryKeepsCopiesAndFreesWhatIsDiscarded() throws IOException {
        PageStore memory = PageStore.inMemory();
        byte[] bytes = {1};
        memory.write(7, bytes);
        bytes[0] = 0;
        memory.discardBefore(7);
        memory.read(7, bytes);
        assertEquals(List.of((byte) 1, 7L), List.of(bytes[0], memory.lastPage()));
        memory.discardBefore(8);
        assertEquals(-1, memory.lastPage());
    }
}
