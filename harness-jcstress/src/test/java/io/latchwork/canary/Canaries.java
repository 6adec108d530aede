package io.latchwork.canary;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.latchwork.jcstress.Cast;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;

/** Each of these must fail. */
public final class Canaries {
    private Canaries() {}

    @JCStressTest
    @Outcome(id = "2", expect = ACCEPTABLE, desc = "Both increments count")
    @Outcome(expect = FORBIDDEN, desc = "An increment was lost")
    @State
    public static class LostUpdate {
        private int count;

        @Actor
        public void first() {
            count++;
        }

        @Actor
        public void second() {
            count++;
        }

        @Arbiter
        public void total(I_Result r) {
            r.r1 = count;
        }
    }

    @JCStressTest
    @Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "The waiter saw the flag")
    @Outcome(expect = FORBIDDEN, desc = "The waiter is stranded")
    @State
    public static class MissingUnpark {
        private final Cast cast = new Cast(2);
        private volatile boolean released;

        @Actor
        public void waiter(II_Result r) {
            r.r1 = cast.play(() -> {
                while (!released) {
                    cast.park(this);
                }
                return 0;
            });
        }

        @Actor
        public void releaser(II_Result r) {
            r.r2 = cast.play(() -> {
                released = true;
                return 0;
            });
        }
    }
}
