package io.latchwork.groupclog;

import io.latchwork.internal.Parker;
import io.latchwork.model.Witness;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class OrderingCheck {
    /** A status is set. A tree has its top on another page. */
    public static final class Statuses extends Witness {
        private static final long TOP = 1;
        private static final long XID = 5;

        private CommitLog log;

        public Statuses(String... arguments) {
            super(arguments);
            deed("commit", () -> log.setStatus(XID, XidStatus.COMMITTED));
            deed("abort", () -> log.setStatus(XID, XidStatus.ABORTED));
            deed("setTreeStatus", () -> log.setTreeStatus(TOP, new long[] {XID}, XidStatus.COMMITTED, 0));
            aside(() -> log.firstUnusedXid());
            look("status", asker -> log.status(XID) != XidStatus.IN_PROGRESS);
            look("didCommit", asker -> log.didCommit(XID));
            aside(() -> log.checkpoint());
        }

        @Override
        protected void setUp(String deed) throws IOException {
            log = CommitLogOperations.toy(0, Parker.system()).buffers(1).open(PageStore.inMemory());
        }
    }

    @Test
    void statusesOrderMemory() {
        Witness.check(new Statuses());
    }
}
