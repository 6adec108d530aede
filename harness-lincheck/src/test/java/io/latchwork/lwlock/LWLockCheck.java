package io.latchwork.lwlock;

import io.latchwork.internal.Parker;
import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import io.latchwork.lwlock.LWLock.Policy;
import java.time.Duration;
import org.junit.jupiter.api.Test;

public class LWLockCheck {
    /** The calls that never wait, one operation each. The lock has no owner, so any thread may make any of them. */
    public static class Tries {
        private final LWLock lock = new LWLock();

        public boolean tryLockShared() {
            return lock.tryLockShared();
        }

        public boolean tryLockExclusive() {
            return lock.tryLockExclusive();
        }

        public void unlockShared() {
            lock.unlockShared();
        }

        public void unlockExclusive() {
            lock.unlockExclusive();
        }

        public void downgrade() {
            lock.downgrade();
        }

        public String holders() {
            String text = lock.toString();
            return text.substring(text.indexOf('[') + 1, text.length() - 1);
        }
    }

    /** The calls that wait, a whole critical section each. A write has a middle, which nobody may see. */
    public abstract static class Sections {
        private static final Duration BRIEFLY = Duration.ofNanos(1000);
        private static final int HALF_WRITTEN = -100;

        private final LWLock lock;
        private volatile int count;

        Sections(Policy policy, Parker parker) {
            lock = CheckedLocks.of(policy, parker);
        }

        public int read() {
            lock.lockShared();
            return readAndUnlock();
        }

        public int readAfterTimeout() throws InterruptedException {
            return lock.tryLockShared(BRIEFLY) ? readAndUnlock() : read();
        }

        public int increment() {
            lock.lockExclusive();
            return incrementAndUnlock();
        }

        public int incrementAfterTimeout() throws InterruptedException {
            return lock.tryLockExclusive(BRIEFLY) ? incrementAndUnlock() : increment();
        }

        public int incrementWhenFree() {
            return lock.lockExclusiveOrWait() ? incrementAndUnlock() : increment();
        }

        public int incrementAndDowngrade() {
            lock.lockExclusive();
            write();
            lock.downgrade();
            return readAndUnlock();
        }

        private int readAndUnlock() {
            int found = count;
            lock.unlockShared();
            return found;
        }

        private int incrementAndUnlock() {
            int found = write();
            lock.unlockExclusive();
            return found;
        }

        private int write() {
            int found = count;
            count = HALF_WRITTEN;
            count = found + 1;
            return found;
        }
    }

    public static class Barging extends Sections {
        public Barging() {
            super(Policy.BARGING, new MonitorParker());
        }
    }

    public static class FairToWriters extends Sections {
        public FairToWriters() {
            super(Policy.FAIR_TO_WRITERS, new MonitorParker());
        }
    }

    public static class ReallyBarging extends Sections {
        public ReallyBarging() {
            super(Policy.BARGING, Parker.system());
        }
    }

    public static class ReallyFairToWriters extends Sections {
        public ReallyFairToWriters() {
            super(Policy.FAIR_TO_WRITERS, Parker.system());
        }
    }

    private static Linearizability sections(Class<? extends Sections> operations) {
        return new Linearizability(operations, GuardedCounterSpec.class, "increment")
                .scenarios(
                        "increment | read",
                        "increment increment | incrementWhenFree",
                        "incrementAndDowngrade | readAfterTimeout | increment",
                        "increment | incrementAfterTimeout | read")
                .plusRandom(2);
    }

    @Test
    void triesModelChecked() {
        new Linearizability(Tries.class, LWLockSpec.class, "holders")
                .scenarios(
                        "tryLockExclusive unlockExclusive | tryLockShared unlockShared",
                        "tryLockExclusive downgrade | tryLockExclusive tryLockShared",
                        "tryLockShared unlockShared | tryLockShared unlockShared | unlockShared")
                .plusRandom(3)
                .modelCheck(300);
    }

    @Test
    void bargingModelChecked() {
        sections(Barging.class).modelCheck(600);
    }

    @Test
    void fairToWritersModelChecked() {
        sections(FairToWriters.class).modelCheck(600);
    }

    @Test
    void bargingStressed() {
        sections(ReallyBarging.class).stress(4000);
    }

    @Test
    void fairToWritersStressed() {
        sections(ReallyFairToWriters.class).stress(4000);
    }
}
