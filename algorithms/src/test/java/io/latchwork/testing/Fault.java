package io.latchwork.testing;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** An error that can strike anywhere in the library. It strikes only in tests that are {@link Rewritten}. */
public enum Fault {
    /** One allocation fails. */
    ONE_ALLOCATION,
    /** One allocation fails, and so does every later one of that thread. */
    FULL_HEAP,
    /**
     * One call overflows the stack, and so does every later call that is as deep. Frames change size as code is
     * compiled, so an earlier call proves nothing: only a depth that {@code Headroom} has touched is safe.
     */
    FULL_STACK;

    /** Makes fresh objects, lets the victim use them, and asserts that other threads can go on. */
    public interface Scenario {
        void run(Victim victim) throws Exception;
    }

    private static final int SECONDS_TO_HANG = 10;

    /** Like {@link #atEachPointIfAny}, and fails if the victim's path has no such point. */
    public void atEachPoint(Scenario scenario) throws InterruptedException {
        assertTrue(atEachPointIfAny(scenario) > 0, this + " never struck. Is the test class extended with Rewritten?");
    }

    /**
     * Runs the scenario with the fault at the victim's first point, then at its second, and so on until it gets through
     * unharmed. Fails if a run throws or hangs, and shows where the fault struck.
     *
     * @return the number of points
     */
    public int atEachPointIfAny(Scenario scenario) throws InterruptedException {
        run(scenario, new Victim(this, Integer.MAX_VALUE)); // initializes the classes
        int points = 0;
        while (run(scenario, new Victim(this, points))) {
            points++;
        }
        return points;
    }

    private boolean run(Scenario scenario, Victim victim) throws InterruptedException {
        FutureTask<Boolean> round = new FutureTask<>(() -> {
            scenario.run(victim);
            victim.join();
            return victim.wasStruck();
        });
        Thread thread = new Thread(round, "scenario");
        thread.setDaemon(true);
        thread.start();
        try {
            return round.get(SECONDS_TO_HANG, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new AssertionError(e.getCause() + " after " + victim, e.getCause());
        } catch (TimeoutException e) {
            e.setStackTrace(thread.getStackTrace());
            throw new AssertionError("a thread hangs after " + victim, e);
        }
    }
}
