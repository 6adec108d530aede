package io.latchwork.procarray;

import io.latchwork.internal.Parker;
import io.latchwork.model.Witness;
import io.latchwork.procarray.ProcArray.Member;
import java.util.List;
import org.junit.jupiter.api.Test;

class OrderingCheck {
    /** An xid finishes. */
    public static final class Ends extends Witness {
        private ProcArray array;
        private Member owner;
        private List<Member> askers;
        private long xid;

        public Ends(String... arguments) {
            super(arguments);
            deed("end", () -> owner.end());
            deed("close", () -> owner.close());
            deed("abortSubxidsFrom", () -> owner.abortSubxidsFrom(xid));
            aside(() -> array.oldestNeededXid());
            aside(() -> array.memberRunning(xid));
            aside(() -> array.statistics());
            look("isRunning", asker -> !array.isRunning(xid));
            look("snapshot", asker -> !askers.get(asker).snapshot().isRunning(xid));
        }

        @Override
        protected void setUp(String deed) {
            array = ProcArrayOperations.toy(Layout.DENSE, Parker.system());
            owner = array.connect();
            askers = List.of(array.connect(), array.connect());
            xid = deed.equals("abortSubxidsFrom") ? owner.newSubxid() : owner.xid();
        }
    }

    /** The snapshot that holds the horizon back is given up. */
    public static final class Releases extends Witness {
        private ProcArray array;
        private Member reader;
        private long xid;

        public Releases(String... arguments) {
            super(arguments);
            deed("releaseSnapshots", () -> reader.releaseSnapshots());
            deed("end", () -> reader.end());
            deed("close", () -> reader.close());
            aside(() -> reader.holdsSnapshot());
            aside(() -> array.isRunning(xid));
            look("oldestNeededXid", asker -> array.oldestNeededXid() > xid);
        }

        @Override
        protected void setUp(String deed) {
            array = ProcArrayOperations.toy(Layout.DENSE, Parker.system());
            reader = array.connect();
            reader.snapshot();
            Member writer = array.connect();
            xid = writer.xid();
            writer.end();
        }
    }

    @Test
    void endsOrderMemory() {
        Witness.check(new Ends());
    }

    @Test
    void releasesOrderMemory() {
        Witness.check(new Releases());
    }
}
