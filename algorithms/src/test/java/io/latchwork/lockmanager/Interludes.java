package io.latchwork.lockmanager;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.Guards;
import io.latchwork.lwlock.LWLock;
import io.latchwork.testing.Background.Action;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * Plays all parties on one thread. Whenever a call would sleep, the next step runs instead. With no step left, a timed
 * sleep moves the clock to its end, and any other fails.
 */
final class Interludes implements Parker {
    private static final long START = Long.MAX_VALUE - 1000; // the clock soon wraps around

    private final Queue<Action> steps = new ArrayDeque<>();
    private final List<LWLock> guards = new ArrayList<>();
    private Runnable atWakeUp = () -> {};
    private long now = START;

    /** Starts to build a small manager with one partition, which sleeps through this. */
    <K> LockManager.Builder<K> builder() {
        return LockManager.<K>builder()
                .waiting(this::newGuard, this)
                .sizes(1, 4)
                .maxBackends(8);
    }

    LWLock newGuard() {
        guards.add(Guards.sleepingThrough(this));
        return guards.get(guards.size() - 1);
    }

    /** Returns the lock of a partition. */
    LWLock guard(int partition) {
        return guards.get(partition);
    }

    boolean isFree(int partition) {
        boolean free = guard(partition).tryLockExclusive();
        if (free) {
            guard(partition).unlockExclusive();
        }
        return free;
    }

    void atNextSleeps(Action... more) {
        steps.addAll(List.of(more));
    }

    void atEachWakeUp(Runnable look) {
        atWakeUp = look;
    }

    void pass(Duration time) {
        now += time.toNanos();
    }

    Duration elapsed() {
        return Duration.ofNanos(now - START);
    }

    /** Asserts that every step has run, and that the table is unlocked and has not even the library's own locks. */
    void assertNothingIsLeftIn(LockManager<?> manager) {
        assertEquals(0, steps.size(), "a call did not sleep");
        manager.table.freezeAndList(() -> {}, lock -> {
            throw new AssertionError("an entry is left for " + lock.key());
        });
        for (int i = 0; i < guards.size(); i++) {
            assertTrue(isFree(i), "a part of the manager is still locked");
        }
    }

    @Override
    public void park(Object blocker) {
        assertTrue(!steps.isEmpty(), "a call would sleep for ever");
        try {
            steps.remove().run();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public void parkNanos(Object blocker, long nanos) {
        if (steps.isEmpty()) {
            now += nanos;
        } else {
            park(blocker);
        }
    }

    @Override
    public void unpark(Thread thread) {
        atWakeUp.run();
    }

    @Override
    public long nanoTime() {
        return now;
    }
}
