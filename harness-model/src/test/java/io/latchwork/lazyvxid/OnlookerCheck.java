package io.latchwork.lazyvxid;

import io.latchwork.model.Model;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

class OnlookerCheck {
    /** Asks what a backend is running, in both ways, while it begins its second transaction and ends it. */
    public static final class Onlooker implements Callable<String> {
        // Nobody waits, so there is no need of a table.
        private final LazyVxidLocks<String> locks = new LazyVxidLocks<>(null, 1);
        private String seen = "";

        @Override
        public String call() throws InterruptedException {
            locks.connect("owner", 0);
            locks.begin(0);
            locks.end(0);
            Thread owner = new Thread(() -> {
                locks.begin(0);
                locks.end(0);
            });
            owner.start();
            note("running", locks.running(0));
            locks.listUnmoved(1, (name, vxid) -> note("listed", vxid));
            owner.join();
            return seen;
        }

        private void note(String how, Vxid vxid) {
            if (vxid != null && vxid.localId() != 2) {
                throw new AssertionError("a transaction that had ended before the call was " + how);
            }
            seen += vxid == null ? "" : how + " ";
        }
    }

    @Test
    void anOnlookerSeesOnlyWhatRanMeanwhile() {
        Model.of(Onlooker.class).goals("running listed").complete();
    }
}
