package io.latchwork.lockmanager;

import static io.latchwork.LockMode.SHARE_UPDATE_EXCLUSIVE;
import static io.latchwork.internal.SharedTable.FOREVER;

import io.latchwork.DeadlockException;
import io.latchwork.internal.Parker;
import io.latchwork.internal.Waits;
import io.latchwork.model.Clients;
import io.latchwork.model.Model;
import org.junit.jupiter.api.Test;

/** Calls that any thread may make about a backend: connecting, and cancelling its wait. */
class BackendsCheck {
    /** A manager for three backends, of which two are connected. The holder has a key. */
    public static final class Members extends Clients {
        private final LockManager<String> manager = LockManagerOperations.<String>toy(Parker.system())
                .maxBackends(3)
                .build();
        private final Backend<String> holder = manager.connect("holder");
        private final Backend<String> waiter = manager.connect("waiter");
        private final Waits.Internals<String> internals = Waits.internalsOf(waiter);
        private volatile boolean cancelled;

        public Members(String... arguments) {
            super(arguments[0]);
            holder.tryLock("t", SHARE_UPDATE_EXCLUSIVE);
            internals.cancelWaitsWhile(() -> cancelled);
        }

        @Override
        protected String perform(String operation) throws DeadlockException, InterruptedException {
            switch (operation) {
                case "connect" -> {
                    try {
                        return "connected as " + manager.connect("new").begin();
                    } catch (IllegalStateException full) {
                        return "refused";
                    }
                }
                case "close-holder" -> holder.close();
                case "close-waiter" -> waiter.close();
                case "wait" ->
                    require(!internals.acquire("t", SHARE_UPDATE_EXCLUSIVE, FOREVER), "a signal was taken for a grant");
                default -> {
                    cancelled = true;
                    internals.wakeIfCancelled();
                }
            }
            return "done";
        }

        @Override
        protected String atRest() {
            return "";
        }
    }

    @Test
    void backendsComeGoAndAreCancelled() {
        Model.of(Members.class)
                .scripts("connect | connect", "close-waiter | connect", "close-waiter | close-holder", "wait | cancel")
                .options(checker -> checker.clockJumps(0).spuriousWakeUps(0))
                .goals("refused", "connected as 1/1", "connected as 2/1")
                .bounded(2);
    }
}
