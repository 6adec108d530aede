package io.latchwork.checker.schedule;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A real thread that runs the scenario's thread with one id, in execution after execution. */
final class Carrier extends Thread {
    /** Enough for the turn to come back in a small scenario. */
    private static final long YIELD_NANOS = 150_000;

    /** A yield this slow gave the core to another program. */
    private static final long SLOW_YIELD_NANOS = 500_000;

    private static final int PARK_FACTOR = 16;
    private static final long MAX_PARK_PERIOD_NANOS = 200_000_000;

    private final Carriers pool;
    private volatile @Nullable Strand turn;
    private volatile boolean parking;

    /** The strand whose code is on this thread's stack. Its execution may be over. */
    @Nullable
    Strand strand;

    Carrier(Carriers pool, int id) {
        super("latchwork-checker-" + id);
        this.pool = pool;
        setDaemon(true);
    }

    void handTo(Strand next) {
        turn = next;
        if (parking) {
            LockSupport.unpark(this);
        }
    }

    /**
     * Waits until the strand may go on. One that an execution left behind is unwound only here, when its carrier is
     * next needed, which saves a hand-off.
     */
    void awaitTurnOf(Strand waiter) {
        if (awaitTurn() != waiter) {
            throw new Abort();
        }
        turn = null;
    }

    boolean isDismissed() {
        return pool.isClosed();
    }

    @Override
    public void run() {
        for (Strand next = awaitTurn(); next != null; next = awaitTurn()) {
            turn = null;
            strand = next;
            try {
                next.run();
            } catch (Abort over) {
                strand = null;
            } catch (Throwable crash) {
                pool.crashed(crash);
            }
        }
    }

    /**
     * Returns null once the pool is closed. On idle cores, yielding passes the turn three times as fast as parking
     * does; on busy ones it is a hundred times as slow. So carriers yield until that proves slow, then park a while.
     */
    @SuppressWarnings("ThreadPriorityCheck") // only speed depends on the yield
    private @Nullable Strand awaitTurn() {
        long start = System.nanoTime();
        long now = start;
        while (turn == null && now - start < YIELD_NANOS && now - pool.parkUntil > 0) {
            long before = now;
            Thread.yield();
            now = System.nanoTime();
            if (now - before > SLOW_YIELD_NANOS) {
                pool.parkUntil = now + Math.min((now - before) * PARK_FACTOR, MAX_PARK_PERIOD_NANOS);
            }
        }
        if (turn == null) {
            parking = true;
            while (turn == null && !pool.isClosed()) {
                LockSupport.park(this);
            }
            parking = false;
        }
        return pool.isClosed() ? null : turn;
    }
}
