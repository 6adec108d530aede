package io.latchwork.procarray;

import io.latchwork.internal.Parker;
import io.latchwork.model.Clients;
import io.latchwork.model.Model;
import io.latchwork.procarray.ProcArray.Member;
import org.junit.jupiter.api.Test;

/** The other scenarios have a handful of xids, and would miss a race in code that only a large snapshot takes. */
class ManyXidsCheck {
    private static final int SUBXIDS = 300;

    /** One transaction with many subxids goes on throughout. A large snapshot has been built, and is out of date. */
    public static final class Readers extends Clients {
        private final ProcArray array = ProcArrayOperations.toy(Layout.DENSE, Parker.system());
        private final Member[] members = {array.connect(), array.connect()};
        private final long lastSubxid;

        public Readers(String... arguments) {
            super(arguments[0]);
            Member large = array.connect();
            long last = large.xid();
            for (int count = 0; count < SUBXIDS; count++) {
                last = large.newSubxid();
            }
            lastSubxid = last;
            write(members[0]);
            read(members[0]);
            write(members[0]);
        }

        @Override
        protected String perform(String operation) {
            Member member = members[operation.charAt(operation.length() - 1) - '0'];
            return operation.startsWith("read") ? read(member) : write(member);
        }

        private static String write(Member member) {
            member.xid();
            member.end();
            return "wrote";
        }

        private String read(Member member) {
            Snapshot snapshot = member.snapshot();
            for (long xid = 1; xid <= lastSubxid; xid++) {
                require(snapshot.isRunning(xid), "NoneMissing: a running xid shows as finished");
            }
            member.end();
            return "read";
        }

        @Override
        protected String atRest() {
            return array.statistics().snapshotsBuilt() + " built";
        }
    }

    @Test
    void twoLargeSnapshotsAreBuiltAtOnce() {
        Model.of(Readers.class)
                .scripts("read:0 | read:1")
                .notReplayed()
                .goals("2 built", "3 built")
                .bounded(1);
    }
}
