package io.latchwork.groupclog;

import static io.latchwork.groupclog.WatchedStore.PAGE;
import static io.latchwork.groupclog.XidStatus.ABORTED;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.groupclog.XidStatus.IN_PROGRESS;
import static io.latchwork.groupclog.XidStatus.SUB_COMMITTED;
import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.latchwork.testing.Background;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class TreeStatusTest {
    private final WatchedStore store = new WatchedStore();

    @Test
    void treesThatAreCutShortAnywhereStayAtomicAndCanBeFinished() throws IOException {
        for (XidStatus status : List.of(COMMITTED, ABORTED)) {
            AtomicInteger writesLeft = new AtomicInteger();
            CommitLog log = store.open(CommitLog.builder().buffers(1).logFlush(position -> {
                if (writesLeft.decrementAndGet() == 0) {
                    throw new IOException("injected");
                }
            }));
            List<Long> tops = new ArrayList<>();
            for (boolean cutShort = true; cutShort; ) {
                long top = (status == COMMITTED ? 100 : 1000) + 20L * tops.size();
                tops.add(top);
                writesLeft.set(tops.size());
                try {
                    log.setTreeStatus(top, subxidsOf(top), status, 1);
                    cutShort = false;
                } catch (IOException expected) {
                    assertEquals(0, writesLeft.get());
                }
                writesLeft.set(0);
                assertAtomic(log, tops, status);
            }
            assertTrue(tops.size() > 2);
            for (long top : tops) {
                log.setTreeStatus(top, subxidsOf(top), status, 1);
                assertAtomic(log, tops, status);
                for (long xid = top; xid < top + 20; xid++) {
                    boolean inTree = List.of(0L, 4L, 6L, 7L, 9L, 13L).contains(xid - top);
                    assertEquals(inTree ? status : IN_PROGRESS, log.status(xid));
                }
            }
        }
    }

    @Test
    void aSubxidFollowsATopThatHadCommittedAlready() throws IOException {
        CommitLog log = store.open(1);
        log.setStatus(1, COMMITTED);
        store.failNext("write 1"); // when the first subxid's page makes room for the second's
        long[] subxids = {PAGE, 2 * PAGE};
        assertRefused(IOException.class, "injected", () -> log.setTreeStatus(1, subxids, COMMITTED, 0));
        assertEquals(SUB_COMMITTED, log.status(PAGE));
        assertTrue(log.didCommit(PAGE));
    }

    private static long[] subxidsOf(long top) {
        return new long[] {top + 13, top + 4, top + 9, top + 7, top + 6};
    }

    private static void assertAtomic(CommitLog log, List<Long> tops, XidStatus status) throws IOException {
        for (long top : tops) {
            for (long subxid : subxidsOf(top)) {
                assertEquals(log.didCommit(top), log.didCommit(subxid), "TreeIsAtomic: " + subxid);
                if (status == ABORTED) {
                    assertNotEquals(SUB_COMMITTED, log.status(subxid));
                }
            }
        }
    }

    @Test
    void aTreeThatIsRefusedChangesNothing() throws IOException {
        CommitLog log = store.open(1);
        log.setStatus(1, ABORTED);
        long[] subxids = {9, 2};
        assertRefused(IllegalStateException.class, "1 is ABORTED", () -> log.setTreeStatus(1, subxids, COMMITTED, 0));
        assertRefused(IllegalArgumentException.class, "negative", () -> log.setTreeStatus(0, subxids, COMMITTED, -1));
        assertRefused(NullPointerException.class, "status", () -> log.setStatus(2, null));
        assertRefused(IllegalArgumentException.class, "negative", () -> log.recoverCommit(-1, 2));
        log.truncateBefore(1);
        assertRefused(IllegalArgumentException.class, "not above", () -> log.recoverCommit(0, 2, 0));
        assertEquals(List.of(IN_PROGRESS, IN_PROGRESS), List.of(log.status(2), log.status(9)));
        assertArrayEquals(new long[] {9, 2}, subxids);
    }

    @Test
    void aSubxidThatIsAbortedMeanwhileStaysAborted() throws Exception {
        for (long subxid : new long[] {PAGE, PAGE + 1}) {
            WatchedStore slow = new WatchedStore();
            CommitLog log = slow.open(CommitLog.builder().buffers(4).banks(4));
            Semaphore read = slow.holdNext("read 2");
            long[] subxids = {PAGE, PAGE + 1, 2 * PAGE};
            Background<?> commit = Background.run(() -> log.setTreeStatus(1, subxids, COMMITTED, 0))
                    .asleep();
            log.setStatus(subxid, ABORTED);
            read.release();
            assertTrue(commit.thrown().getMessage().contains(subxid + " is ABORTED"));
            assertEquals(ABORTED, log.status(subxid), "FinalStays");
            assertFalse(log.didCommit(1));
        }
    }

    @Test
    void aFinishedTreeLeavesNothingThatLaterOnesMustCopy() throws IOException {
        CommitLog log = CommitLog.builder().open(PageStore.inMemory());
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        log.setTreeStatus(0, new long[] {1}, COMMITTED, 0);
        long before = threads.getCurrentThreadAllocatedBytes();
        for (long top = 2; top <= 2000; top += 2) {
            log.setTreeStatus(top, new long[] {top + 1}, COMMITTED, 0);
        }
        long bytesPerTree = (threads.getCurrentThreadAllocatedBytes() - before) / 1000;
        assertTrue(bytesPerTree < 2000, bytesPerTree + " bytes");
    }

    @Test
    void theStatusesHavePostgresNamesAndBits() {
        List<String> names = List.of("IN_PROGRESS", "COMMITTED", "ABORTED", "SUB_COMMITTED");
        for (int bits = 0; bits < names.size(); bits++) {
            assertEquals(bits, XidStatus.valueOf(names.get(bits)).bits());
        }
    }
}
