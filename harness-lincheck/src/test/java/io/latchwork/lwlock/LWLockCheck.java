package io.latchwork.lwlock;

import io.latchwork.internal.Parker;
import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import io.latchwork.lwlock.LWLock.Policy;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

public class LWLockCheck {
    public static class Barging extends LWLockOperations {
        public Barging() {
            super(Policy.BARGING, new MonitorParker());
        }
    }

    public static class FairToWriters extends LWLockOperations {
        public FairToWriters() {
            super(Policy.FAIR_TO_WRITERS, new MonitorParker());
        }
    }

    /** On real threads a write is over in nanoseconds, too soon for anyone to meet it or to queue behind it. */
    public abstract static class SlowSections extends LWLockOperations {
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

    private static Linearizability sections(Class<? extends LWLockOperations> operations) {
        return new Linearizability(operations, GuardedCounterSpec.class, "increment")
                .scenarios(
                        "increment | read",
                        "increment increment | incrementWhenFree",
                        "incrementAndDowngrade | readAfterTimeout | increment",
                        "increment | incrementAfterTimeout | read")
                .plusRandom(2);
    }

    @Test
    @Tag("deep")
    void triesModelChecked() {
        new Linearizability(TryOperations.class, LWLockSpec.class, "holders")
                .scenarios(
                        "tryLockExclusive unlockExclusive | tryLockShared unlockShared",
                        "tryLockExclusive downgrade | tryLockExclusive tryLockShared",
                        "tryLockShared unlockShared | tryLockShared unlockShared | unlockShared")
                .plusRandom(3)
                .modelCheck(300);
    }

    @Test
    @Tag("deep")
    void bargingModelChecked() {
        sections(Barging.class).modelCheck(600);
    }

    @Test
    @Tag("deep")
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
