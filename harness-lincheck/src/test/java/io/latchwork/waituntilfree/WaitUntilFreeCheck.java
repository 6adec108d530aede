package io.latchwork.waituntilfree;

import io.latchwork.internal.Parker;
import io.latchwork.lincheck.Linearizability;
import io.latchwork.lincheck.MonitorParker;
import io.latchwork.lwlock.CheckedLocks;
import io.latchwork.lwlock.LWLock.Policy;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;

public class WaitUntilFreeCheck {
    /** Each call says whether its own job ran, and from which level. */
    public abstract static class Calls {
        private static final Duration BRIEFLY = Duration.ofNanos(1000);

        private final WaitUntilFree work;
        private volatile int level;

        Calls(Parker parker) {
            work = new WaitUntilFree(CheckedLocks.of(Policy.BARGING, parker), parker, true);
        }

        public String ensure(int goal) throws InterruptedException {
            return call(goal, true, false);
        }

        public String ensureByFailingJob(int goal) throws InterruptedException {
            return call(goal, false, false);
        }

        public String ensureAfterTimeout(int goal) throws InterruptedException {
            return call(goal, true, true);
        }

        public int level() {
            return level;
        }

        private String call(int goal, boolean works, boolean timed) throws InterruptedException {
            int[] found = {-1};
            WaitUntilFree.Job job = () -> {
                found[0] = level;
                if (!works) {
                    throw new Exception("injected");
                }
                level = goal;
            };
            try {
                if (!timed || !work.tryEnsure(() -> level >= goal, job, BRIEFLY)) {
                    work.ensure(() -> level >= goal, job);
                }
                return found[0] >= 0 ? "ran from " + found[0] : level >= goal ? "done" : "returned too early";
            } catch (ExecutionException e) {
                return found[0] >= 0 ? "failed from " + found[0] : "failed";
            }
        }
    }

    public static class OnMonitors extends Calls {
        public OnMonitors() {
            super(new MonitorParker());
        }
    }

    public static class ReallyParking extends Calls {
        public ReallyParking() {
            super(Parker.system());
        }
    }

    private static Linearizability calls(Class<? extends Calls> operations) {
        return new Linearizability(operations, WaitUntilFreeSpec.class, "level ensure:4")
                .scenarios(
                        "ensure:1 | ensure:1",
                        "ensure:1 ensure:3 | ensure:2 level",
                        "ensureByFailingJob:2 | ensure:1 ensure:2",
                        "ensure:1 | ensureAfterTimeout:2 | ensure:2")
                .plusRandom(2);
    }

    @Test
    void callsModelChecked() {
        calls(OnMonitors.class).modelCheck(1000);
    }

    @Test
    void callsStressed() {
        calls(ReallyParking.class).stress(8000);
    }
}
