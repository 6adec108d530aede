package io.latchwork.groupclog;

import static io.latchwork.testing.Workload.Trait.NOTICES_LOSS;
import static io.latchwork.testing.Workload.Trait.REPEATABLE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.kit.Checked;
import io.latchwork.kit.Verdict;
import io.latchwork.testing.FileSweeps;
import io.latchwork.testing.OnWatchedFiles;
import io.latchwork.testing.Workload;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What a {@link CommitLog} promises of its files, whatever happens at any one call on them. */
@ExtendWith(OnWatchedFiles.class)
class CommitLogSweepsCheck {
    @Test
    void statusesSurviveTroubleAtEachFileCall(@TempDir Path scratch) throws Exception {
        FileSweeps sweeps = new FileSweeps(scratch, User::new);
        sweeps.failEachSync();
        sweeps.harmAFileAtEachCall();
        sweeps.openASecondWriterAtEachCall();
        sweeps.failEachCallAndEachRepeat();
        sweeps.damageTheLastFlushAfterEachKill();
        new FileSweeps(scratch, LargeUser::new).failEachSyncOfTheWork();
        Checked.within(Verdict.SAMPLED, "a fault, a second writer or a lost file at each call of one workload");
    }

    private static class User implements Workload {
        static final long PAGE = 32_768;
        static final long SEGMENT = 32 * PAGE;

        private final Path home;
        private final Map<Long, XidStatus> logged = new TreeMap<>(); // as a write-ahead log would have them
        private final Map<Long, XidStatus> set = new HashMap<>();
        private final Map<Long, long[]> trees = new HashMap<>();
        private Map<Long, XidStatus> durable = Map.of();
        private long lowestHorizon;
        private long highestHorizon;
        private long next = SEGMENT + PAGE - 1100; // firstUnusedXid is quick near the end of a page
        private CommitLog log;

        User(Path home) {
            this.home = home;
        }

        @Override
        public void open() throws IOException {
            log = CommitLog.builder().buffers(2).open(home);
            try {
                for (Map.Entry<Long, XidStatus> change : logged.entrySet()) {
                    if (change.getKey() >= log.oldestXid()) {
                        log.setStatus(change.getKey(), change.getValue());
                    }
                }
            } catch (IOException e) {
                log.abandon();
                log = null;
                throw e;
            }
            set.putAll(logged);
        }

        @Override
        public Closeable openAnother() throws IOException {
            return CommitLog.open(home)::abandon;
        }

        /** The second checkpoint has nothing to write in the segment that the first has synced. */
        @Override
        public List<Step> work() {
            return List.of(
                    Step.of("abort", () -> set(1, XidStatus.ABORTED), REPEATABLE),
                    Step.of("commit a tree", () -> commit(2, SEGMENT + 1, SEGMENT + 2 * PAGE - 1), REPEATABLE),
                    Step.of("checkpoint", this::checkpoint, REPEATABLE, NOTICES_LOSS),
                    Step.of("commit", () -> set(2 * SEGMENT + PAGE - 1, XidStatus.COMMITTED), REPEATABLE),
                    Step.of("truncate", () -> truncateBefore(SEGMENT), REPEATABLE),
                    Step.of("checkpoint", this::checkpoint, REPEATABLE, NOTICES_LOSS));
        }

        void set(long xid, XidStatus status) throws IOException {
            logged.put(xid, status);
            log.setStatus(xid, status);
            set.put(xid, status);
        }

        void commit(long top, long... subxids) throws IOException {
            long[] tree = LongStream.concat(LongStream.of(top), LongStream.of(subxids))
                    .toArray();
            trees.put(top, subxids);
            LongStream.of(tree).forEach(xid -> logged.put(xid, XidStatus.COMMITTED));
            log.setTreeStatus(top, subxids, XidStatus.COMMITTED, 0);
            LongStream.of(tree).forEach(xid -> set.put(xid, XidStatus.COMMITTED));
        }

        void checkpoint() throws IOException {
            log.checkpoint();
            durable = new HashMap<>(set);
        }

        void truncateBefore(long xid) throws IOException {
            highestHorizon = xid;
            log.truncateBefore(xid);
            lowestHorizon = xid;
        }

        @Override
        public void flushOneMore() throws IOException {
            set(next++, XidStatus.COMMITTED);
            checkpoint();
        }

        @Override
        public void ask() throws IOException {
            assertHasAll(set, log);
            for (Map.Entry<Long, long[]> tree : trees.entrySet()) {
                if (tree.getKey() >= log.oldestXid()) {
                    boolean committed = log.didCommit(tree.getKey());
                    for (long subxid : tree.getValue()) {
                        assertEquals(committed, log.didCommit(subxid), "half of a tree has committed");
                    }
                }
            }
        }

        private void assertHasAll(Map<Long, XidStatus> promised, CommitLog found) throws IOException {
            assertTrue(found.oldestXid() >= lowestHorizon && found.oldestXid() <= highestHorizon, found::toString);
            long unused = found.firstUnusedXid();
            for (Map.Entry<Long, XidStatus> status : promised.entrySet()) {
                assertTrue(status.getKey() < unused, "an xid would be handed out again");
                if (status.getKey() >= found.oldestXid()) {
                    assertEquals(status.getValue(), found.status(status.getKey()), () -> "xid " + status.getKey());
                }
            }
        }

        @Override
        public void close() throws IOException {
            if (log != null) {
                try {
                    log.close();
                    durable = new HashMap<>(set);
                } finally {
                    log.abandon();
                    log = null;
                }
            }
        }

        @Override
        public Promise promise() {
            Map<Long, XidStatus> promised = durable;
            return copy -> {
                try (CommitLog recovered = CommitLog.openReadOnly(copy)) {
                    assertHasAll(promised, recovered);
                }
            };
        }

        @Override
        public boolean holdsData(String name) {
            return !name.equals(HorizonFile.NAME);
        }

        @Override
        public boolean noticesOverwriting(String name) {
            return true;
        }
    }

    private static final class LargeUser extends User {
        LargeUser(Path home) {
            super(home);
        }

        @Override
        public List<Step> work() {
            long[] subxids =
                    LongStream.rangeClosed(1, 130).map(page -> page * PAGE).toArray();
            return List.of(
                    Step.of("commit a tree on 131 pages", () -> commit(1, subxids)),
                    Step.of("truncate", () -> truncateBefore(3 * SEGMENT)),
                    Step.of("checkpoint", this::checkpoint));
        }
    }
}
