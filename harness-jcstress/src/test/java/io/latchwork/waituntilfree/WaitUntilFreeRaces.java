package io.latchwork.waituntilfree;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.latchwork.jcstress.Cast;
import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.lwlock.StressedLocks;
import java.util.concurrent.ExecutionException;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.II_Result;

/** A call returns the number of jobs that it sees to have run, 9 for a failure, or -1 if it is stranded. */
public final class WaitUntilFreeRaces {
    private WaitUntilFreeRaces() {}

    private static final class Work {
        private final Cast cast = new Cast(2);
        private final WaitUntilFree once = new WaitUntilFree(StressedLocks.of(Policy.BARGING, cast), cast, true);
        private volatile boolean done;
        int jobs; // plain, so only the algorithm orders it

        int ensure(boolean jobWorks) {
            return cast.play(() -> {
                try {
                    once.ensure(() -> done, () -> {
                        jobs++;
                        if (!jobWorks) {
                            throw new Exception("injected");
                        }
                        done = true;
                    });
                    return jobs;
                } catch (ExecutionException e) {
                    return 9;
                }
            });
        }
    }

    @JCStressTest
    @Outcome(id = "1, 1", expect = ACCEPTABLE, desc = "One job ran, and both saw its work")
    @Outcome(expect = FORBIDDEN, desc = "The job ran twice, its work was not seen, or a caller is stranded")
    @State
    public static class OneJobServesBoth {
        private final Work work = new Work();

        @Actor
        public void first(II_Result r) {
            r.r1 = work.ensure(true);
        }

        @Actor
        public void second(II_Result r) {
            r.r2 = work.ensure(true);
        }
    }

    @JCStressTest
    @Outcome(id = "9, 9, 1", expect = ACCEPTABLE, desc = "The failing job ran, and both heard of it")
    @Outcome(id = "1, 1, 1", expect = ACCEPTABLE, desc = "The working job was first")
    @Outcome(expect = FORBIDDEN, desc = "A job ran after the failure, or a caller is stranded")
    @State
    public static class NoJobAfterAFailure {
        private final Work work = new Work();

        @Actor
        public void failing(III_Result r) {
            r.r1 = work.ensure(false);
        }

        @Actor
        public void working(III_Result r) {
            r.r2 = work.ensure(true);
        }

        @Arbiter
        public void afterwards(III_Result r) {
            r.r3 = work.jobs;
        }
    }
}
