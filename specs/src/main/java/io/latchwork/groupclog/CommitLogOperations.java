package io.latchwork.groupclog;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.LWLockOperations;
import io.latchwork.specs.NotGenerated;
import io.latchwork.specs.Values;
import java.io.IOException;

/** Pages hold four xids, and the cache holds one page. */
public class CommitLogOperations {
    private final CommitLog log;

    public CommitLogOperations() throws IOException {
        this(Parker.system());
    }

    public CommitLogOperations(Parker parker) throws IOException {
        log = toy(0, parker).buffers(1).open(PageStore.inMemory());
    }

    /** Starts to build a log whose pages hold four xids, and whose locks spin so often. */
    public static CommitLog.Builder toy(int spins, Parker parker) {
        return CommitLog.builder().toy(() -> LWLockOperations.lock(LWLock.Policy.BARGING, spins, parker), parker);
    }

    public String status(@Values({1, 5}) int xid) throws IOException {
        try {
            return log.status(xid).name();
        } catch (IllegalArgumentException e) {
            return "truncated";
        }
    }

    public boolean didCommit(@Values(5) int xid) throws IOException {
        return log.didCommit(xid);
    }

    public boolean commit(@Values({1, 5}) int xid) throws IOException {
        return set(xid, XidStatus.COMMITTED);
    }

    public boolean abort(@Values(1) int xid) throws IOException {
        return set(xid, XidStatus.ABORTED);
    }

    @NotGenerated("status shows its subxids as SUB_COMMITTED on the way")
    public boolean commitTree(int xid, int subxid, int otherSubxid) throws IOException {
        return set(xid, XidStatus.COMMITTED, subxid, otherSubxid);
    }

    public void checkpoint() throws IOException {
        log.checkpoint();
    }

    public void truncateBefore(@Values(4) int xid) throws IOException {
        log.truncateBefore(xid);
    }

    private boolean set(int xid, XidStatus status, long... subxids) throws IOException {
        try {
            log.setTreeStatus(xid, subxids, status, 0);
            return true;
        } catch (IllegalStateException | IllegalArgumentException refused) {
            return false;
        }
    }
}
