package io.latchwork.groupclog;

import static io.latchwork.groupclog.XidStatus.ABORTED;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.groupclog.XidStatus.IN_PROGRESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A call fails at each of its I/O calls, and its repeat at each of its own. Every xid is asked about each time. */
class RepeatedFailuresTest {
    private static final long EARLIER = 2; // committed beforehand, on a page that is still dirty
    private static final long TOP = 5;
    private static final long XIDS = 20; // four to a page
    private static final long[][] TREES = {{9}, {6, 7, 9}, {13, 6, 9, 10}, {6, 9, 10, 11, 12, 17}};

    private interface Call {
        void on(CommitLog log) throws IOException;
    }

    @Test
    void aTreeCommitsAtOneInstant() throws IOException {
        for (long[] subxids : TREES) {
            sweep(log -> log.setTreeStatus(TOP, subxids, COMMITTED, 1), subxids, COMMITTED);
            sweep(log -> log.recoverCommit(TOP, subxids), subxids, COMMITTED);
        }
    }

    @Test
    void aTreeThatAbortsNeverCommits() throws IOException {
        for (long[] subxids : TREES) {
            sweep(log -> log.setTreeStatus(TOP, subxids, ABORTED, 1), subxids, ABORTED);
        }
    }

    @Test
    void theOtherCallsLoseNothing() throws IOException {
        long[] none = {};
        sweep(log -> log.setStatus(TOP, COMMITTED, 1), none, COMMITTED);
        sweep(log -> assertFalse(log.didCommit(TOP)), none, IN_PROGRESS);
        sweep(log -> assertEquals(EARLIER + 1, log.firstUnusedXid()), none, IN_PROGRESS);
        sweep(log -> log.truncateBefore(EARLIER), none, IN_PROGRESS);
        sweep(CommitLog::checkpoint, none, IN_PROGRESS);
        sweep(CommitLog::close, none, IN_PROGRESS);
    }

    private static void sweep(Call call, long[] subxids, XidStatus outcome) throws IOException {
        for (int buffers = 1; buffers <= 2; buffers++) {
            int failures = 1;
            for (int first = 0; failures > 0; first++) {
                failures = 2;
                for (int second = 0; failures == 2; second++) {
                    new Trial(buffers, subxids, outcome).run(call, false, first, second);
                    failures = new Trial(buffers, subxids, outcome).run(call, true, first, second);
                }
            }
        }
    }

    private static final class Trial {
        private final PageStore pages = PageStore.inMemory();
        private final List<Long> tree = new ArrayList<>(List.of(TOP));
        private final XidStatus outcome;
        private final CommitLog log;
        private final IOException planted = new IOException("planted");
        private int toSpare = -1;
        private boolean seenCommitted;

        Trial(int buffers, long[] subxids, XidStatus outcome) throws IOException {
            this.outcome = outcome;
            LongStream.of(subxids).forEach(tree::add);
            Set<String> repeatable = Set.of("read", "write", "lastPage", "saveHorizon", "discardBefore");
            PageStore store = (PageStore) Proxy.newProxyInstance(
                    PageStore.class.getClassLoader(), new Class<?>[] {PageStore.class}, (proxy, method, arguments) -> {
                        if (repeatable.contains(method.getName())) {
                            failIfDue();
                        }
                        return method.invoke(pages, arguments);
                    });
            log = CommitLog.builder()
                    .buffers(buffers)
                    .pageBytes(1)
                    .logFlush(position -> failIfDue())
                    .open(store);
            log.setStatus(EARLIER, COMMITTED, 1);
        }

        /** Returns how often the call failed. Asking changes what is cached, so it is also tried without. */
        int run(Call call, boolean askAfterTheFirst, int... failAt) throws IOException {
            String story = tree + " with failures at " + Arrays.toString(failAt);
            int failures = 0;
            while (fails(call, failures < failAt.length ? failAt[failures] : -1)) {
                assertTrue(++failures <= failAt.length, story);
                if (askAfterTheFirst || failures > 1) {
                    ask(story);
                }
            }
            log.close();
            CommitLog reopened = CommitLog.builder().buffers(1).pageBytes(1).open(pages);
            for (long xid = EARLIER; xid < XIDS; xid++) {
                assertEquals(tree.contains(xid) ? outcome : untouched(xid), reopened.status(xid), story);
            }
            return failures;
        }

        private boolean fails(Call call, int at) {
            toSpare = at;
            try {
                call.on(log);
                return false;
            } catch (IOException e) {
                return true;
            } finally {
                toSpare = -1;
            }
        }

        private void ask(String story) throws IOException {
            boolean committed = log.didCommit(TOP);
            assertTrue(committed ? outcome == COMMITTED : !seenCommitted, story);
            seenCommitted = committed;
            long unused = log.firstUnusedXid();
            for (long xid = EARLIER; xid < XIDS; xid++) {
                XidStatus status = log.status(xid);
                assertTrue(status == IN_PROGRESS || xid < unused, story);
                assertTrue(
                        tree.contains(xid) ? !status.isFinal() || status == outcome : status == untouched(xid), story);
                assertEquals(tree.contains(xid) ? committed : xid == EARLIER, log.didCommit(xid), story);
            }
        }

        private static XidStatus untouched(long xid) {
            return xid == EARLIER ? COMMITTED : IN_PROGRESS;
        }

        private void failIfDue() throws IOException {
            if (toSpare >= 0 && toSpare-- == 0) {
                throw planted;
            }
        }
    }
}
