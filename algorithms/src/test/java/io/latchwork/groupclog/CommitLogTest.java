package io.latchwork.groupclog;

import static io.latchwork.groupclog.XidStatus.ABORTED;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.groupclog.XidStatus.IN_PROGRESS;
import static io.latchwork.groupclog.XidStatus.SUB_COMMITTED;
import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitLogTest {
    static final long PAGE = 32_768;

    @TempDir
    Path directory;

    static XidStatus outcomeOf(long xid) {
        return Long.bitCount(xid) % 3 == 0 ? ABORTED : COMMITTED;
    }

    @Test
    void onlyLegalChangesAreMade() throws IOException {
        CommitLog log = CommitLog.builder().open(PageStore.inMemory());
        long next = 0;
        for (XidStatus from : XidStatus.values()) {
            for (XidStatus to : XidStatus.values()) {
                long xid = next++;
                log.setStatus(xid, from);
                boolean legal = from == to || from == IN_PROGRESS || (from == SUB_COMMITTED && to != IN_PROGRESS);
                if (legal) {
                    log.setStatus(xid, to);
                } else {
                    assertRefused(
                            IllegalStateException.class,
                            "xid " + xid + " is " + from + " and cannot become " + to,
                            () -> log.setStatus(xid, to));
                }
                assertEquals(legal ? to : from, log.status(xid));
            }
        }
    }

    @Test
    void misuseIsNamedAndChangesNothing() throws IOException {
        CommitLog log = CommitLog.builder().open(PageStore.inMemory());
        Class<IllegalArgumentException> bad = IllegalArgumentException.class;
        assertRefused(bad, "negative", () -> log.status(-1));
        assertRefused(bad, "negative", () -> log.setStatus(Long.MIN_VALUE, COMMITTED));
        assertRefused(bad, "negative", () -> log.setStatus(1, COMMITTED, -1));
        assertRefused(bad, "negative", () -> log.truncateBefore(-1));
        assertRefused(bad, "not above", () -> log.setTreeStatus(1, new long[] {2, 1}, COMMITTED, 0));
        assertRefused(bad, "COMMITTED or ABORTED", () -> log.setTreeStatus(1, new long[] {2}, SUB_COMMITTED, 0));
        log.setStatus(3 * PAGE, ABORTED);
        assertRefused(
                IllegalStateException.class,
                "is ABORTED",
                () -> log.setTreeStatus(1, new long[] {2, 3 * PAGE}, COMMITTED, 0));
        assertEquals(List.of(IN_PROGRESS, IN_PROGRESS), List.of(log.status(1), log.status(2)));
        log.close();
        log.close();
        assertRefused(IllegalStateException.class, "closed", () -> log.status(1));
        assertRefused(IllegalStateException.class, "closed", () -> log.setStatus(1, COMMITTED));
        assertRefused(IllegalStateException.class, "closed", log::checkpoint);
        assertRefused(bad, "buffers", () -> CommitLog.builder().buffers(0));
        assertRefused(bad, "power of two", () -> CommitLog.builder().banks(3));
        assertRefused(
                bad, "4 banks", () -> CommitLog.builder().buffers(2).banks(4).open(directory.resolve("new")));
        assertFalse(Files.exists(directory.resolve("new")));
    }

    @Test
    void theLogIsFlushedBeforeItsPageIsWritten() throws IOException {
        List<String> flushes = new ArrayList<>();
        PageStore store = PageStore.inMemory();
        CommitLog log = CommitLog.builder()
                .buffers(1)
                .logFlush(position -> flushes.add(position + " with last page " + store.lastPage()))
                .open(store);
        log.setStatus(1, COMMITTED, 70);
        log.setStatus(2, COMMITTED, 50);
        log.setStatus(PAGE, COMMITTED, 90);
        log.checkpoint();
        log.checkpoint();
        assertEquals(List.of("70 with last page -1", "90 with last page 0"), flushes);
    }

    @Test
    void aPositionPastTheEndOfTheLogIsRefused() throws IOException {
        try (CommitLog log = CommitLog.builder().logEnd(() -> 70).open(PageStore.inMemory())) {
            log.setStatus(1, COMMITTED, 70);
            Class<IllegalArgumentException> bad = IllegalArgumentException.class;
            assertRefused(bad, "past the end", () -> log.setStatus(2, COMMITTED, 71));
            assertRefused(bad, "past the end", () -> log.setTreeStatus(2, new long[] {3}, COMMITTED, 71));
            assertEquals(List.of(IN_PROGRESS, IN_PROGRESS), List.of(log.status(2), log.status(3)));
        }
    }

    @Test
    void aStoreWhoseSyncFailedIsNeverTrustedAgain() throws IOException {
        PageStore pages = PageStore.inMemory();
        List<String> calls = new ArrayList<>();
        PageStore failsOnce = (PageStore) Proxy.newProxyInstance(
                PageStore.class.getClassLoader(), new Class<?>[] {PageStore.class}, (store, method, arguments) -> {
                    calls.add(method.getName());
                    if (method.getName().equals("sync") && calls.indexOf("sync") == calls.size() - 1) {
                        throw new IOException("injected");
                    }
                    return method.invoke(pages, arguments);
                });
        CommitLog log = CommitLog.builder().open(failsOnce);
        assertRefused(IOException.class, "injected", log::checkpoint);
        assertRefused(IOException.class, "final", log::checkpoint);
        assertRefused(IOException.class, "final", log::close);
        log.close();
        assertEquals(List.of("sync", "close"), calls.subList(calls.indexOf("sync"), calls.size()));
    }

    @Test
    void cachedPagesAreUsedWhileAnotherIsBeingWritten() throws Exception {
        Semaphore flushed = new Semaphore(0);
        PageStore store = PageStore.inMemory();
        CommitLog log = CommitLog.builder()
                .logFlush(position -> flushed.acquireUninterruptibly())
                .open(store);
        log.setStatus(1, COMMITTED, 10);
        Background<?> checkpoint = Background.run(log::checkpoint).asleep();
        log.setStatus(2, COMMITTED, 20);
        assertEquals(COMMITTED, log.status(1));
        flushed.release();
        checkpoint.result();
        assertEquals(IN_PROGRESS, CommitLog.builder().open(store).status(2), "written ahead of its record");
        flushed.release();
        log.close();
        assertEquals(COMMITTED, CommitLog.builder().open(store).status(2));
    }

    @Test
    void aPageThatCannotBeWrittenIsKeptAndWedgesNothing() throws IOException {
        CommitLog log = CommitLog.builder().buffers(2).open(directory);
        log.setStatus(1, COMMITTED);
        Path obstacle = Files.createDirectory(directory.resolve("0000"));
        log.setStatus(40 * PAGE, ABORTED);
        assertRefused(IOException.class, "0000", () -> log.setStatus(41 * PAGE, COMMITTED));
        log.setStatus(41 * PAGE, COMMITTED);
        assertRefused(IOException.class, "0000", log::checkpoint);
        assertRefused(IOException.class, "0000", log::close);
        assertEquals(COMMITTED, log.status(1));
        Files.delete(obstacle);
        log.close();
        try (CommitLog again = CommitLog.open(directory)) {
            assertEquals(
                    List.of(COMMITTED, ABORTED, COMMITTED),
                    List.of(again.status(1), again.status(40 * PAGE), again.status(41 * PAGE)));
        }
    }

    @Test
    void aSegmentThatIsGoneFailsEveryCheckpointAndLetsCloseGo() throws IOException {
        CommitLog log = CommitLog.builder().buffers(1).open(directory);
        log.setStatus(1, COMMITTED);
        log.setStatus(40 * PAGE, COMMITTED);
        Files.delete(directory.resolve("0000"));
        assertRefused(IOException.class, "removed", log::checkpoint);
        assertRefused(IOException.class, "final", log::checkpoint);
        assertRefused(IOException.class, "final", log::close);
        CommitLog.open(directory).close();
    }

    @Test
    void recoverySettlesATreeThatACrashCutShort() throws IOException {
        long[] subxids = {2 * PAGE, PAGE + 1};
        try (CommitLog log = CommitLog.open(directory)) {
            log.setStatus(PAGE + 1, SUB_COMMITTED);
            log.setStatus(2 * PAGE, COMMITTED);
        }
        try (CommitLog log = CommitLog.open(directory)) {
            assertFalse(log.didCommit(PAGE + 1));
            log.setTreeStatus(5, subxids, COMMITTED, 0);
            assertEquals(COMMITTED, log.status(PAGE + 1));
            assertTrue(log.didCommit(5) && log.didCommit(2 * PAGE));
        }
    }

    @Test
    void theFirstUnusedXidCountsCachedStoredAndTruncatedOnes() throws IOException {
        try (CommitLog log = CommitLog.open(directory)) {
            assertEquals(0, log.firstUnusedXid());
            log.setStatus(40 * PAGE + 7, ABORTED);
            assertEquals(IN_PROGRESS, log.status(90 * PAGE));
            assertEquals(40 * PAGE + 8, log.firstUnusedXid());
        }
        try (CommitLog log = CommitLog.open(directory)) {
            assertEquals(40 * PAGE + 8, log.firstUnusedXid());
            log.truncateBefore(50 * PAGE + 1);
            assertEquals(50 * PAGE + 1, log.firstUnusedXid());
            log.setStatus(Long.MAX_VALUE, COMMITTED);
            assertEquals(Long.MAX_VALUE, log.firstUnusedXid());
        }
    }

    @Test
    void manyThreadsShareASmallCacheWithCheckpoints() throws Exception {
        int threads = 16;
        int each = 3000;
        try (CommitLog log = CommitLog.builder().buffers(4).banks(2).open(directory)) {
            Background.together(Thread::new, threads, thread -> {
                for (int i = 0; i < each; i++) {
                    long xid = i * 250L + thread;
                    log.setStatus(xid, outcomeOf(xid));
                    assertEquals(outcomeOf(xid), log.status(xid));
                    assertEquals(outcomeOf(i / 2 * 250L + thread), log.status(i / 2 * 250L + thread));
                    if (thread == 0 && i % 500 == 0) {
                        log.checkpoint();
                    }
                }
            });
        }
        try (CommitLog log = CommitLog.open(directory)) {
            for (long xid = 0; xid < each * 250L; xid++) {
                assertEquals(xid % 250 < threads ? outcomeOf(xid) : IN_PROGRESS, log.status(xid));
            }
        }
    }

    @Test
    void memoryStaysAtTheConfiguredSizeOverAHundredMillionXids() throws IOException {
        try (CommitLog log = CommitLog.open(directory)) {
            long empty = liveBytes();
            for (long xid = 0; xid < 100_000_000; xid++) {
                log.setStatus(xid, outcomeOf(xid));
            }
            log.checkpoint();
            for (long xid = 0; xid < 100_000_000; xid += 9973) {
                assertEquals(outcomeOf(xid), log.status(xid));
            }
            long bytes = liveBytes() - empty;
            // The buffers take 1 MB, and all the statuses would take 25.
            assertTrue(bytes < 3 << 20, bytes + " bytes");
        }
    }

    private static long liveBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
