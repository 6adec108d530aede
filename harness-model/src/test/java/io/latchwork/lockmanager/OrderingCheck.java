package io.latchwork.lockmanager;

import io.latchwork.LockMode;
import io.latchwork.internal.Parker;
import io.latchwork.model.Witness;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class OrderingCheck {
    /** A lock is released. The askers want a strong mode if it was a weak one, and the other way round. */
    public static final class Releases extends Witness {
        private static final int KEY = 0;

        private LockManager<Integer> manager;
        private Backend<Integer> owner;
        private List<Backend<Integer>> askers;
        private LockMode held;
        private LockMode wanted;

        public Releases(String... arguments) {
            super(arguments);
            deed("unlock", () -> owner.unlock(KEY, held));
            deed("unlockAll", () -> owner.unlockAll());
            deed("close", () -> owner.close());
            deed("strong unlock", () -> owner.unlock(KEY, held));
            aside(() -> manager.status());
            look("tryAwaitConflicting", asker -> askers.get(asker).tryAwaitConflicting(KEY, wanted, Duration.ZERO));
            look("tryLock", asker -> askers.get(asker).tryLock(KEY, wanted));
            await("awaitConflicting", asker -> {
                askers.get(asker).awaitConflicting(KEY, wanted);
                return true;
            });
            await("lock", asker -> {
                askers.get(asker).lock(KEY, wanted);
                return true;
            });
        }

        @Override
        protected void setUp(String deed) throws Exception {
            manager = LockManagerOperations.impatient(1, Parker.system());
            owner = manager.connect("owner");
            askers = List.of(manager.connect("a0"), manager.connect("a1"));
            // Neither conflicts with itself, so the askers can keep what they get.
            held = deed.startsWith("strong") ? LockMode.SHARE : LockMode.ROW_EXCLUSIVE;
            wanted = deed.startsWith("strong") ? LockMode.ROW_EXCLUSIVE : LockMode.SHARE;
            owner.lock(KEY, held);
        }
    }

    @Test
    void releasesOrderMemory() {
        Witness.check(new Releases());
    }
}
