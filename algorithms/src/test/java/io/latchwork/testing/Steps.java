package io.latchwork.testing;

import static org.junit.jupiter.api.Assertions.assertTrue;

/**
 * Counts the steps of a call into the library, and can run another party's move before any of them. A step is a call or
 * a read of a field. It works only in tests that are {@link Stepwise}.
 */
public final class Steps {
    /** Another party's move. It runs on the caller's thread, so it must not wait. Its own steps are not counted. */
    public interface Interlude {
        /** Steps are numbered from zero. The target is the name of the method or field. */
        void before(int step, String target) throws Exception;
    }

    /** Far more than a call on a small object needs, even if it has to initialize its classes. */
    private static final int MOST = 100_000;

    private static final ThreadLocal<Steps> CURRENT = new ThreadLocal<>();

    private final Interlude interlude;
    private int taken;

    private Steps(Interlude interlude) {
        this.interlude = interlude;
    }

    /** Runs a call that must end without help from another thread, and fails if it goes round and round. */
    public static void assertEnds(Background.Action call) throws Exception {
        run(call, (step, target) -> {});
    }

    /** Like {@link #assertEnds}, with the interlude before every step. Returns the number of steps. */
    public static int run(Background.Action call, Interlude interlude) throws Exception {
        Steps steps = new Steps(interlude);
        CURRENT.set(steps);
        try {
            call.run();
        } finally {
            CURRENT.remove();
        }
        assertTrue(steps.taken > 0, "no step was seen. Is the test extended with Stepwise?");
        return steps.taken;
    }

    /** Rewritten code calls this before each step. */
    public static void before(String target) throws Exception {
        Steps steps = CURRENT.get();
        if (steps == null) {
            return;
        }
        assertTrue(steps.taken < MOST, "the call has not ended after " + MOST + " steps");
        CURRENT.set(null);
        try {
            steps.interlude.before(steps.taken++, target);
        } finally {
            CURRENT.set(steps);
        }
    }
}
