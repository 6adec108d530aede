package io.latchwork.lazyvxid;

import io.latchwork.internal.Parker;
import io.latchwork.lockmanager.Backend;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.lockmanager.LockManagerOperations;
import io.latchwork.model.Witness;
import io.latchwork.specs.Form;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class OrderingCheck {
    /** A transaction ends, and all ask about it through one {@link Vxid}. */
    public static final class Ends extends Witness {
        private LockManager<Integer> manager;
        private Backend<Integer> owner;
        private List<Backend<Integer>> askers;
        private Vxid vxid;

        public Ends(String... arguments) {
            super(arguments);
            deed("end", () -> owner.end());
            deed("close", () -> owner.close());
            deed("end+begin", () -> {
                owner.end();
                owner.begin();
            });
            aside(() -> manager.vxidStatus());
            look("hasEnded", asker -> vxid.hasEnded());
            look("tryAwaitEnd", asker -> askers.get(asker).tryAwaitEnd(vxid, Duration.ZERO));
            await("timed tryAwaitEnd", asker -> askers.get(asker).tryAwaitEnd(vxid, Form.TIMEOUT));
            await("awaitEnd", asker -> {
                askers.get(asker).awaitEnd(vxid);
                return true;
            });
        }

        @Override
        protected void setUp(String deed) {
            manager = LockManagerOperations.impatient(1, Parker.system());
            owner = manager.connect("owner");
            askers = List.of(manager.connect("a0"), manager.connect("a1"));
            vxid = owner.begin();
        }
    }

    @Test
    void endsOrderMemory() {
        Witness.check(new Ends());
    }
}
