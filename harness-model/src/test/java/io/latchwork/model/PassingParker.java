package io.latchwork.model;

import io.latchwork.internal.Parker;

/** Passes every call on to the shipped parker, so that a scenario overrides only what it watches or changes. */
public interface PassingParker extends Parker {
    @Override
    default void park(Object blocker) {
        Parker.system().park(blocker);
    }

    @Override
    default void parkNanos(Object blocker, long nanos) {
        Parker.system().parkNanos(blocker, nanos);
    }

    @Override
    default void unpark(Thread thread) {
        Parker.system().unpark(thread);
    }

    @Override
    default long nanoTime() {
        return Parker.system().nanoTime();
    }
}
