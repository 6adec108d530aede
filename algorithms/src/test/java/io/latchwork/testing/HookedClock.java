package io.latchwork.testing;

import io.latchwork.internal.Parker;

/** A clock that stands still, and runs a step of the test whenever it is read. */
public record HookedClock(Runnable step) implements Parker {
    @Override
    public long nanoTime() {
        step.run();
        return 0;
    }

    @Override
    public void park(Object blocker) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void parkNanos(Object blocker, long nanos) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void unpark(Thread thread) {
        throw new UnsupportedOperationException();
    }
}
