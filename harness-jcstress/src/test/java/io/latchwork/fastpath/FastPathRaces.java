package io.latchwork.fastpath;

import static io.latchwork.LockMode.ACCESS_EXCLUSIVE;
import static io.latchwork.LockMode.ROW_EXCLUSIVE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.latchwork.jcstress.Cast;
import io.latchwork.lockmanager.Backend;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.lockmanager.StressedManagers;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.II_Result;

/** A call returns -1 if it is stranded. */
public final class FastPathRaces {
    private FastPathRaces() {}

    private static final class Pair {
        final Cast cast = new Cast(2);
        final LockManager<String> manager = StressedManagers.of(cast);
        final Backend<String> strong = manager.connect("strong");
        final Backend<String> weak = manager.connect("weak");
    }

    @JCStressTest
    @Outcome(
            id = {"1, 0", "0, 1"},
            expect = ACCEPTABLE,
            desc = "One was granted")
    @Outcome(expect = FORBIDDEN, desc = "Both were granted, or neither")
    @State
    public static class WeakAgainstStrong {
        private final Pair pair = new Pair();

        @Actor
        public void weak(II_Result r) {
            r.r1 = pair.cast.play(() -> pair.weak.tryLock("t", ROW_EXCLUSIVE) ? 1 : 0);
        }

        @Actor
        public void strong(II_Result r) {
            r.r2 = pair.cast.play(() -> pair.strong.tryLock("t", ACCESS_EXCLUSIVE) ? 1 : 0);
        }
    }

    @JCStressTest
    @Outcome(id = "1, 2, 0", expect = ACCEPTABLE, desc = "The strong locker saw the weak holder's work")
    @Outcome(expect = FORBIDDEN, desc = "It did not, a backend is stranded, or a lock is left")
    @State
    public static class ReleaseAgainstTransfer {
        private final Pair pair = new Pair();
        private int data; // plain, so only the algorithm orders it

        public ReleaseAgainstTransfer() {
            pair.weak.tryLock("t", ROW_EXCLUSIVE);
        }

        @Actor
        public void weak(III_Result r) {
            r.r1 = pair.cast.play(() -> {
                int written = ++data;
                pair.weak.unlockAll();
                return written;
            });
        }

        @Actor
        public void strong(III_Result r) {
            r.r2 = pair.cast.play(() -> {
                pair.strong.lock("t", ACCESS_EXCLUSIVE);
                int written = ++data;
                pair.strong.unlockAll();
                return written;
            });
        }

        @Arbiter
        public void afterwards(III_Result r) {
            r.r3 = pair.manager.status().size();
        }
    }
}
