package io.latchwork.waituntilfree;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLockOperations;
import io.latchwork.specs.Form;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;

/** Each call says whether its own job ran, and from which level. */
public class WaitUntilFreeOperations {
    private final WaitUntilFree work;
    private volatile int level;

    public WaitUntilFreeOperations() {
        this(Parker.system());
    }

    public WaitUntilFreeOperations(Parker parker) {
        work = new WaitUntilFree(LWLockOperations.lock(parker), parker, true);
    }

    /** Returns false if it gave up. */
    public static boolean ensure(
            WaitUntilFree work, BooleanSupplier done, WaitUntilFree.Job job, Form form, Duration timeout)
            throws ExecutionException, InterruptedException {
        switch (form) {
            case PLAIN -> work.ensure(done, job);
            case INTERRUPTIBLE -> work.ensureInterruptibly(done, job);
            case TIMED -> {
                return work.tryEnsure(done, job, timeout);
            }
            case TRY -> {
                return work.tryEnsure(done, job);
            }
        }
        return true;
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
            if (!timed || !work.tryEnsure(() -> level >= goal, job, Form.BRIEFLY)) {
                work.ensure(() -> level >= goal, job);
            }
            return found[0] >= 0 ? "ran from " + found[0] : level >= goal ? "done" : "returned too early";
        } catch (ExecutionException e) {
            return found[0] >= 0 ? "failed from " + found[0] : "failed";
        }
    }
}
