package io.latchwork.groupclog;

import static io.latchwork.groupclog.XidStatus.ABORTED;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.groupclog.XidStatus.IN_PROGRESS;
import static io.latchwork.groupclog.XidStatus.SUB_COMMITTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.latchwork.lwlock.LWLock;
import io.latchwork.testing.Background.Action;
import io.latchwork.testing.Episodes;
import io.latchwork.testing.Episodes.Obstacle;
import io.latchwork.testing.Misuses;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What must leave a commit log and a group update as they were. */
class CommitLogStateTest {
    private static final long PAGE = Page.STANDARD_BYTES * Page.XIDS_PER_BYTE;

    @TempDir
    Path directory;

    @Test
    void misuseChangesNothing() throws Exception {
        LongSupplier logEnd = () -> 100;
        CommitLog.Builder builder = CommitLog.builder().buffers(2).logEnd(logEnd);
        Misuses ofBuilder = new Misuses(builder, directory).given(logEnd, (CommitLog.LogFlush) position -> {});
        ofBuilder.given(directory, PageStore.inMemory()).sweepArguments(builder);
        ofBuilder.refuse(
                () -> builder.banks(3),
                () -> builder.buffers(Integer.MAX_VALUE),
                () -> CommitLog.builder().buffers(1).banks(2).open(directory));

        CommitLog log = builder.open(directory);
        Misuses misuses = watching(log);
        try (log) {
            log.setStatus(10, COMMITTED);
            log.setStatus(11, ABORTED);
            for (int checkpoints = 0; checkpoints < 2; checkpoints++) {
                misuses.sweepArguments(log);
                misuses.refuse(
                        () -> log.setStatus(10, ABORTED, 50),
                        () -> log.setStatus(11, IN_PROGRESS),
                        () -> log.setStatus(12, COMMITTED, 101),
                        () -> log.setTreeStatus(9, new long[] {12}, SUB_COMMITTED, 50),
                        () -> log.setTreeStatus(9, new long[] {12, 8}, COMMITTED, 50),
                        () -> log.setTreeStatus(8, new long[] {9, 11, 12}, COMMITTED, 50),
                        () -> log.setTreeStatus(11, new long[] {12}, COMMITTED, 50),
                        () -> log.recoverCommit(8, 9, 11),
                        () -> CommitLog.open(directory));
                log.checkpoint();
            }
            log.truncateBefore(5);
            misuses.refuse(() -> log.status(4), () -> log.setStatus(4, ABORTED), () -> log.recoverCommit(4, 12, 3));
        }
        misuses.sweepCalls(log, "abandon");

        try (CommitLog readOnly = CommitLog.openReadOnly(directory)) {
            assertEquals(COMMITTED, readOnly.status(10));
            watching(readOnly)
                    .refuse(
                            () -> readOnly.setStatus(12, ABORTED),
                            () -> readOnly.recoverCommit(12, 13),
                            () -> readOnly.truncateBefore(12));
        }
    }

    @Test
    void repeatedWorkLeavesNothingBehind() throws Exception {
        AtomicBoolean flushFails = new AtomicBoolean();
        AtomicLong pages = new AtomicLong();
        CommitLog.Builder builder = CommitLog.builder().buffers(1).logFlush(position -> {
            if (flushFails.getAndSet(false)) {
                throw new IOException("the flush failed");
            }
        });
        try (CommitLog log = builder.open(PageStore.inMemory())) {
            Episodes episodes =
                    new Episodes(log).ignoring("CommitLog.horizon MemoryStore.horizon PageBank.lastChangedPage");
            for (XidStatus status : List.of(COMMITTED, ABORTED)) {
                for (boolean fails : new boolean[] {false, true}) {
                    episodes.repeat("a tree that displaces a page, and is truncated", () -> {
                        long xid = pages.getAndAdd(2) * PAGE;
                        Action setTree = () -> log.setTreeStatus(xid, new long[] {xid + 1, xid + PAGE}, status, 1);
                        if (fails) {
                            flushFails.set(true);
                            assertThrows(IOException.class, setTree::run);
                        }
                        setTree.run();
                        log.checkpoint();
                        log.truncateBefore(xid + 2 * PAGE);
                    });
                }
            }
        }
    }

    @Test
    void groupsLeaveNothingBehind() throws Exception {
        LWLock lock = new LWLock();
        GroupUpdate<Boolean, IOException> group = new GroupUpdate<>(lock, fails -> {
            if (fails) {
                throw new IOException("the update failed");
            }
        });
        Obstacle holder = () -> {
            lock.lockExclusive();
            return () -> {
                new Misuses(group).sweepArguments(group);
                lock.unlockExclusive();
            };
        };
        Episodes episodes = new Episodes(group);
        episodes.repeatPlainWaits("updates", holder, waiter -> group.update(false));
        episodes.repeatPlainWaits(
                "failures", holder, waiter -> assertThrows(IOException.class, () -> group.update(true)));
    }

    private Misuses watching(CommitLog log) {
        return new Misuses(log, directory).given(COMMITTED, new long[] {2});
    }
}
