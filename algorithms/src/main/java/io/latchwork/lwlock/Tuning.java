package io.latchwork.lwlock;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock.Policy;

/**
 * How a lock waits. Locks share one, so that each spends a single reference on it.
 *
 * @param spins how many more times a blocked thread looks at the lock before it queues
 */
record Tuning(Policy policy, int spins, Parker parker) {
    // On one core the holder cannot run while another thread spins.
    private static final int SPINS = Runtime.getRuntime().availableProcessors() > 1 ? 8 : 0;
    private static final int SHORTEST_PAUSE = 4;
    private static final int LONGEST_PAUSE = 64;
    private static final Tuning BARGING = new Tuning(Policy.BARGING, SPINS, Parker.system());
    private static final Tuning FAIR_TO_WRITERS = new Tuning(Policy.FAIR_TO_WRITERS, SPINS, Parker.system());

    static Tuning standard(Policy policy) {
        return policy == Policy.BARGING ? BARGING : FAIR_TO_WRITERS;
    }

    /** Pauses for longer each time, because every look at the state word takes its cache line from the holder. */
    static void pause(int spinsSoFar) {
        for (int left = Math.min(LONGEST_PAUSE, SHORTEST_PAUSE << spinsSoFar); left > 0; left--) {
            Thread.onSpinWait();
        }
    }
}
