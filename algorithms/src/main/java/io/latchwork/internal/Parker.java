package io.latchwork.internal;

/** All that an algorithm asks of the scheduler and the clock. A check puts its own in place of {@link #system()}. */
public interface Parker {
    /** Returns the parker of the running JVM. */
    static Parker system() {
        return SystemParker.INSTANCE;
    }

    /** Blocks until the caller's permit is there or it is interrupted. May return for no reason. */
    void park(Object blocker);

    /** Like {@link #park}, for at most this long. */
    void parkNanos(Object blocker, long nanos);

    /** Gives a thread its one permit. */
    void unpark(Thread thread);

    /** Reads the clock. Only differences have a meaning. */
    long nanoTime();
}
