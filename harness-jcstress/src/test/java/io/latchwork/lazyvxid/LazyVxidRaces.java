package io.latchwork.lazyvxid;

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
import org.openjdk.jcstress.infra.results.II_Result;

/** A call returns -1 if it is stranded. */
public final class LazyVxidRaces {
    private LazyVxidRaces() {}

    @JCStressTest
    @Outcome(id = "1, 0", expect = ACCEPTABLE, desc = "The waiter saw the transaction's work")
    @Outcome(expect = FORBIDDEN, desc = "It returned early or is stranded, or an entry is left")
    @State
    public static class EndAgainstMove {
        private final Cast cast = new Cast(2);
        private final LockManager<String> manager = StressedManagers.of(cast);
        private final Backend<String> owner = manager.connect("owner");
        private final Backend<String> waiter = manager.connect("waiter");
        private final Vxid vxid = owner.begin();
        private int work; // plain, so only the algorithm orders it

        @Actor
        public void owner() {
            cast.play(() -> {
                work = 1;
                owner.end();
                return 0;
            });
        }

        @Actor
        public void waiter(II_Result r) {
            r.r1 = cast.play(() -> {
                waiter.awaitEnd(vxid);
                return work;
            });
        }

        @Arbiter
        public void afterwards(II_Result r) {
            r.r2 = manager.vxidStatus().size();
        }
    }
}
