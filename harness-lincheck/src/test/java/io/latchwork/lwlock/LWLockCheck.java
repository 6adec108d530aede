package io.latchwork.lwlock;

import io.latchwork.internal.Parker;
import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import io.latchwork.lwlock.LWLock.Policy;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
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

        /** Runs in the middle of a write. The model checker needs nothing here, since it can switch threads itself. */
        void dawdle() {}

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
            dawdle();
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

    /** On real threads a write is over in nanoseconds, too soon for anyone to meet it or to queue behind it. */
    public abstract static class SlowSections extends Sections {
        private static final int SPINS = 100;
        private static final int WRITES_FOR_A_SLEEP = 100;

        SlowSections(Policy policy) {
            super(policy, Parker.system());
        }

        @Override
        void dawdle() {
            if (ThreadLocalRandom.current().nextInt(WRITES_FOR_A_SLEEP) == 0) {
                LockSupport.parkNanos(1); // lets in a thread that is waiting for this core
            }
            for (int spin = 0; spin < SPINS; spin++) {
                Thread.onSpinWait();
            }
        }
    }

    public static class ReallyBarging extends SlowSections {
        public ReallyBarging() {
            super(Policy.BARGING);
        }
    }

    public static class ReallyFairToWriters extends SlowSections {
        public ReallyFairToWriters() {
            super(Policy.FAIR_TO_WRITERS);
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
