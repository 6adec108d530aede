package io.latchwork.lwlock;

import io.latchwork.internal.Parker;
import io.latchwork.model.Witness;
import org.junit.jupiter.api.Test;

class OrderingCheck {
    /** An exclusive hold is given up. */
    public static final class Releases extends Witness {
        private LWLock lock;

        public Releases(String... arguments) {
            super(arguments);
            deed("unlockExclusive", () -> lock.unlockExclusive());
            deed("downgrade", () -> {
                lock.downgrade();
                lock.unlockShared();
            });
            aside(() -> lock.statistics());
            look("isLockedExclusive", asker -> !lock.isLockedExclusive());
            look("tryLockShared", asker -> {
                boolean locked = lock.tryLockShared();
                if (locked) {
                    lock.unlockShared();
                }
                return locked;
            });
            await("lockExclusiveOrWait", asker -> {
                if (lock.lockExclusiveOrWait()) {
                    lock.unlockExclusive();
                }
                return true;
            });
        }

        @Override
        protected void setUp(String deed) {
            lock = LWLockOperations.lock(Parker.system());
            lock.lockExclusive();
        }
    }

    @Test
    void releasesOrderMemory() {
        Witness.check(new Releases());
    }
}
