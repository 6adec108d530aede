package io.latchwork.groupclog;

import static io.latchwork.groupclog.WatchedStore.PAGE;
import static io.latchwork.groupclog.XidStatus.ABORTED;
import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock;
import io.latchwork.testing.Background;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A commit log whose locks the test can see and hold. */
class CommitLogLocksTest {
    private final List<LWLock> locks = new ArrayList<>();

    private CommitLog open() throws IOException {
        return CommitLog.builder()
                .toy(this::newLock, Parker.system())
                .buffers(1)
                .open(PageStore.inMemory());
    }

    private LWLock newLock() {
        LWLock lock = new LWLock();
        locks.add(lock);
        return lock;
    }

    @Test
    void everyCallReleasesItsLocks() throws Exception {
        CommitLog log = open();
        List<Background.Action> calls = List.of(
                () -> log.status(1),
                () -> log.setStatus(1, COMMITTED),
                log::statistics,
                log::checkpoint,
                () -> log.setStatus(PAGE, COMMITTED),
                () -> log.setTreeStatus(2, new long[] {3}, ABORTED, 0),
                log::firstUnusedXid,
                () -> log.truncateBefore(PAGE),
                log::close,
                log::abandon);
        for (int call = 0; call < calls.size(); call++) {
            calls.get(call).run();
            for (LWLock lock : locks) {
                assertTrue(lock.tryLockExclusive(), "after call " + call);
                lock.unlockExclusive();
            }
        }
    }

    @Test
    void aMemberOfAGroupWhosePageIsMissingFetchesIt() throws Exception {
        CommitLog log = open();
        locks.forEach(LWLock::lockExclusive);
        Background<?> writer = Background.run(() -> log.setStatus(1, COMMITTED)).asleep();
        locks.forEach(LWLock::unlockExclusive);
        writer.result();
        assertEquals(COMMITTED, log.status(1));
    }
}
