package io.latchwork.lwlock;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.latchwork.jcstress.Cast;
import io.latchwork.lwlock.LWLock.Policy;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.II_Result;

/** The guarded data is plain, so only the lock orders it. A result of -1 is a stranded waiter. */
public final class LWLockRaces {
    private LWLockRaces() {}

    private static int increment(LWLock lock, int[] count) {
        lock.lockExclusive();
        int found = count[0]++;
        lock.unlockExclusive();
        return found;
    }

    private static int atRest(LWLock lock) {
        return lock.toString().endsWith("[free]") ? 1 : 0;
    }

    @JCStressTest
    @Outcome(
            id = {"0, 1", "1, 0"},
            expect = ACCEPTABLE,
            desc = "One after the other")
    @Outcome(expect = FORBIDDEN, desc = "Exclusion or NoStrandedWaiter is broken")
    @State
    public static class WritersExcludeEachOther {
        private final Cast cast = new Cast(2);
        private final LWLock lock = StressedLocks.of(Policy.BARGING, cast);
        private final int[] count = {0};

        @Actor
        public void first(II_Result r) {
            r.r1 = cast.play(() -> increment(lock, count));
        }

        @Actor
        public void second(II_Result r) {
            r.r2 = cast.play(() -> increment(lock, count));
        }
    }

    @JCStressTest
    @Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "The reader was first")
    @Outcome(id = "0, 2", expect = ACCEPTABLE, desc = "The writer was first")
    @Outcome(expect = FORBIDDEN, desc = "The reader saw half a write, or someone is stranded")
    @State
    public static class ReaderSeesAWholeWrite {
        private final Cast cast = new Cast(2);
        private final LWLock lock = StressedLocks.of(Policy.FAIR_TO_WRITERS, cast);
        private int x;
        private int y;

        @Actor
        public void writer(II_Result r) {
            r.r1 = cast.play(() -> {
                lock.lockExclusive();
                x = 1;
                // Two stores in a row become visible together, and a reader that got in would find nothing wrong.
                VarHandle.fullFence();
                Thread.onSpinWait();
                y = 1;
                lock.downgrade();
                lock.unlockShared();
                return 0;
            });
        }

        @Actor
        public void reader(II_Result r) {
            r.r2 = cast.play(() -> {
                lock.lockShared();
                int seen = y + x;
                lock.unlockShared();
                return seen;
            });
        }
    }

    @JCStressTest
    @Outcome(id = "0, 1", expect = ACCEPTABLE, desc = "It waited until the lock was free")
    @Outcome(id = "0, 11", expect = ACCEPTABLE, desc = "It took the lock")
    @Outcome(expect = FORBIDDEN, desc = "FreeSeen is broken, or the waiter is stranded")
    @State
    public static class ReleasePublishesToAnUntilFreeWaiter {
        private final Cast cast = new Cast(2);
        private final LWLock lock = StressedLocks.of(Policy.BARGING, cast);
        private int data;

        public ReleasePublishesToAnUntilFreeWaiter() {
            lock.lockExclusive();
        }

        @Actor
        public void holder(II_Result r) {
            r.r1 = cast.play(() -> {
                data = 1;
                lock.unlockExclusive();
                return 0;
            });
        }

        @Actor
        public void waiter(II_Result r) {
            r.r2 = cast.play(() -> (lock.lockExclusiveOrWait() ? 10 : 0) + data);
        }
    }

    @JCStressTest
    @Outcome(id = "0, 0, 1", expect = ACCEPTABLE, desc = "The writer gave up")
    @Outcome(id = "0, 1, 1", expect = ACCEPTABLE, desc = "The writer got the lock")
    @Outcome(expect = FORBIDDEN, desc = "A count or a flag is left over, or the reader is stranded")
    @State
    public static class GivingUpLeavesNothingBehind {
        private final Cast cast = new Cast(2);
        private final LWLock lock = StressedLocks.of(Policy.FAIR_TO_WRITERS, cast);

        @Actor
        public void reader(III_Result r) {
            r.r1 = cast.play(() -> {
                for (int i = 0; i < 2; i++) {
                    lock.lockShared();
                    lock.unlockShared();
                }
                return 0;
            });
        }

        @Actor
        public void writer(III_Result r) {
            r.r2 = cast.play(() -> {
                if (!lock.tryLockExclusive(Duration.ofNanos(100))) {
                    return 0;
                }
                lock.unlockExclusive();
                return 1;
            });
        }

        @Arbiter
        public void afterwards(III_Result r) {
            r.r3 = atRest(lock);
        }
    }

    @JCStressTest
    @Outcome(
            id = {"0, 0, 1", "1, 0, 0"},
            expect = ACCEPTABLE,
            desc = "Everyone finished")
    @Outcome(expect = FORBIDDEN, desc = "Exclusion or NoStrandedWaiter is broken")
    @State
    public static class WriterBehindAnUntilFreeWaiter {
        private final Cast cast = new Cast(3);
        private final LWLock lock = StressedLocks.of(Policy.BARGING, cast);
        private final int[] count = {0};

        @Actor
        public void holder(III_Result r) {
            r.r1 = cast.play(() -> increment(lock, count));
        }

        @Actor
        public void watcher(III_Result r) {
            r.r2 = cast.play(() -> {
                if (lock.lockExclusiveOrWait()) {
                    lock.unlockExclusive();
                }
                return 0;
            });
        }

        @Actor
        public void writer(III_Result r) {
            r.r3 = cast.play(() -> increment(lock, count));
        }
    }
}
