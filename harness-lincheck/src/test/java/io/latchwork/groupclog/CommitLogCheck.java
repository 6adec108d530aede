package io.latchwork.groupclog;

import io.latchwork.internal.Parker;
import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import io.latchwork.lwlock.CheckedLocks;
import io.latchwork.lwlock.LWLock;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Pages hold four xids, and the cache holds one page. */
public class CommitLogCheck {
    public static class Calls {
        private final CommitLog log;

        public Calls() throws IOException {
            Parker parker = new MonitorParker();
            log = CommitLog.builder()
                    .buffers(1)
                    .toy(() -> CheckedLocks.of(LWLock.Policy.BARGING, parker), parker)
                    .open(PageStore.inMemory());
        }

        public String status(int xid) throws IOException {
            try {
                return log.status(xid).name();
            } catch (IllegalArgumentException e) {
                return "truncated";
            }
        }

        public boolean didCommit(int xid) throws IOException {
            return log.didCommit(xid);
        }

        public boolean commit(int xid) throws IOException {
            return set(xid, XidStatus.COMMITTED);
        }

        public boolean abort(int xid) throws IOException {
            return set(xid, XidStatus.ABORTED);
        }

        public boolean commitTree(int xid, int subxid, int otherSubxid) throws IOException {
            return set(xid, XidStatus.COMMITTED, subxid, otherSubxid);
        }

        public void checkpoint() throws IOException {
            log.checkpoint();
        }

        public void truncateBefore(int xid) throws IOException {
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

    @Test
    void statusesModelChecked() {
        new Linearizability(Calls.class, CommitLogSpec.class, "status:5 status:1 status:2")
                .scenarios(
                        "commit:1 status:1 | truncateBefore:4",
                        "commit:1 commit:2 | checkpoint status:5",
                        "commitTree:1:2:5 | didCommit:1 didCommit:5",
                        "commitTree:1:2:5 | didCommit:2 didCommit:1",
                        "commit:1 | abort:1 | abort:5 status:1")
                .modelCheck(250);
    }
}
