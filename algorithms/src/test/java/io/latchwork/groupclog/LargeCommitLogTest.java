package io.latchwork.groupclog;

import static io.latchwork.groupclog.XidStatus.ABORTED;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.groupclog.XidStatus.IN_PROGRESS;
import static io.latchwork.groupclog.XidStatus.SUB_COMMITTED;
import static io.latchwork.testing.Counts.MANY;
import static io.latchwork.testing.Counts.POWERS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Large caches and trees, many misses, and xids, pages and log positions that are more than 2^32 apart. */
class LargeCommitLogTest {
    private static final int XIDS_PER_SMALL_PAGE = 4;

    private final PageStore store = PageStore.inMemory();
    private long flushedTo;
    private int flushesUntilFailure;

    /** With a stride of 65,536, all pages start their search at one slot. */
    @ParameterizedTest
    @CsvSource({
        // buffers, banks, pages, first page, stride
        "200, 1, 600, 0, 1",
        "700, 1, 700, 0, 1",
        "700, 2, 1500, 0, 1",
        "300, 1, 700, 255, 65536",
        "65900, 1, 270, 65535, 65536",
        "512, 512, 1500, 0, 1",
        "131072, 8192, 66000, 0, 1"
    })
    void aCacheOfAnyShapeUsesAllItsBuffersAndLosesNothing(int buffers, int banks, int pages, long first, long stride)
            throws IOException {
        long[] xids = LongStream.range(0, pages)
                .map(i -> (first + i * stride) * XIDS_PER_SMALL_PAGE)
                .toArray();
        try (CommitLog log = smallPages().buffers(buffers).banks(banks).open(store)) {
            for (int i = 0; i < pages; i++) {
                log.setStatus(xids[i], outcome(i));
            }
            assertEquals(Math.max(0, pages - buffers), log.statistics().pagesWritten());
            for (int i = pages - 1; i >= 0; i--) {
                assertEquals(outcome(i), log.status(xids[i]));
            }
            assertEquals(pages + Math.max(0, pages - buffers), log.statistics().pagesRead());
            log.checkpoint();
            assertEquals(pages, log.statistics().pagesWritten());
            assertEquals(xids[pages - 1] + 1, log.firstUnusedXid());
            try (CommitLog fromTheStore = smallPages().open(copyOf(xids))) {
                for (int i = 0; i < pages; i++) {
                    assertEquals(outcome(i), fromTheStore.status(xids[i]));
                }
            }

            log.setStatus(xids[pages - 2] + 1, COMMITTED);
            log.truncateBefore(xids[pages - 1]);
            long written = log.statistics().pagesWritten();
            log.checkpoint();
            assertEquals(written, log.statistics().pagesWritten());
            assertEquals(outcome(pages - 1), log.status(xids[pages - 1]));
        }
    }

    @Test
    void aPageInUseStaysCachedThroughManyMisses() throws IOException {
        try (CommitLog log = smallPages().buffers(4).countCachedReads().open(store)) {
            log.setStatus(0, COMMITTED);
            for (long page = 1; page <= MANY; page++) {
                log.status(page * XIDS_PER_SMALL_PAGE);
                log.setStatus(0, COMMITTED);
                assertEquals(COMMITTED, log.status(0));
            }
            CommitLogStatistics counts = log.statistics();
            assertEquals(
                    List.of(2L * MANY, MANY + 1L, 0L), List.of(counts.hits(), counts.misses(), counts.pagesWritten()));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 128})
    void xidsThatDifferInOneHighBitAreToldApart(int buffers) throws IOException {
        try (CommitLog log = CommitLog.builder()
                .buffers(buffers)
                .logFlush(position -> flushedTo = position)
                .open(store)) {
            log.setStatus(1, ABORTED);
            for (int bit = 2; bit < 63; bit++) {
                long xid = (1L << bit) + 1;
                assertEquals(IN_PROGRESS, log.status(xid));
                log.setStatus(xid, outcome(bit), xid - 2);
                log.setStatus(xid, outcome(bit), xid);
                log.setStatus(xid, outcome(bit), 1);
                log.checkpoint();
                assertEquals(xid, flushedTo);
                assertEquals(xid + 1, log.firstUnusedXid());
            }
            for (int bit = 2; bit < 63; bit++) {
                long xid = (1L << bit) + 1;
                log.truncateBefore(xid);
                assertEquals(xid, log.oldestXid());
                assertThrows(IllegalArgumentException.class, () -> log.status(xid - 1));
                assertEquals(outcome(bit), log.status(xid));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"COMMITTED", "ABORTED"})
    void aLargeTreeIsSetWholeAndNothingBesideIt(XidStatus outcome) throws IOException {
        long top = (1L << 32) - 1000;
        long[] subxids = LongStream.concat(
                        POWERS.stream().mapToLong(power -> top + 4 * MANY + 2 * power),
                        LongStream.rangeClosed(1, MANY).map(i -> top + 2 * i))
                .toArray();
        try (CommitLog log = CommitLog.builder().buffers(2).open(store)) {
            log.setTreeStatus(top, subxids, outcome, 0);
            assertEquals(outcome, log.status(top));
            for (long subxid : subxids) {
                assertEquals(outcome, log.status(subxid));
                assertEquals(IN_PROGRESS, log.status(subxid + 1));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"300, 1, 8", "2, 66000, 131072", "2, 2, 4294967296"})
    void treesThatStoppedAfterTheirTopAllCountAsCommitted(int trees, int size, long distance) throws IOException {
        int pageBytes = size > 2 ? 1 << 15 : 1; // the subxids of one tree share a page
        CommitLog.LogFlush flush = position -> {
            if (--flushesUntilFailure == 0) {
                throw new IOException("no room");
            }
        };
        try (CommitLog log = CommitLog.builder()
                .pageBytes(pageBytes)
                .buffers(1)
                .logFlush(flush)
                .open(store)) {
            long[] tops = LongStream.range(0, trees).map(i -> 2 * i * distance).toArray();
            for (long top : tops) {
                log.checkpoint();
                flushesUntilFailure = 2; // the subxids' page goes out for the top's, which then cannot
                long[] subxids =
                        LongStream.range(0, size).map(i -> top + distance + i).toArray();
                assertThrows(IOException.class, () -> log.setTreeStatus(top, subxids, COMMITTED, 1));
            }
            for (long top : tops) {
                long[] subxids =
                        LongStream.range(0, size).map(i -> top + distance + i).toArray();
                for (long subxid : new long[] {subxids[0], subxids[size / 2], subxids[size - 1]}) {
                    assertEquals(SUB_COMMITTED, log.status(subxid));
                    assertTrue(log.didCommit(subxid));
                }
                log.recoverCommit(top, subxids);
                assertEquals(COMMITTED, log.status(subxids[size - 1]));
            }
        }
    }

    private static CommitLog.Builder smallPages() {
        return CommitLog.builder().pageBytes(1);
    }

    private static XidStatus outcome(int index) {
        return index % 3 == 0 ? ABORTED : COMMITTED;
    }

    /** A store may have only one open log. */
    private PageStore copyOf(long[] xids) throws IOException {
        PageStore copy = PageStore.inMemory();
        for (long xid : xids) {
            byte[] bytes = new byte[1];
            store.read(xid / XIDS_PER_SMALL_PAGE, bytes);
            copy.write(xid / XIDS_PER_SMALL_PAGE, bytes);
        }
        return copy;
    }
}
