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

    /**
     * Returns whether a thread is virtual, so that it may not run for a long time after it has been unparked. A platform
     * thread must never sleep on a duty that only such a thread has been woken for.
     */
    default boolean needsCarrier(Thread thread) {
        return thread.getClass().getName().equals("java.lang.VirtualThread"); // Java 17 has no isVirtual
    }
}
