package io.latchwork.lwlock;

import org.jspecify.annotations.NullMarked;

/** What waiting for a lock is for: however a critical section gets in, it acts on a counter as if it were alone. */
@NullMarked
public final class GuardedCounterSpec {
    private int count;

    public int read() {
        return count;
    }

    /** Returns the count that it found. */
    public int increment() {
        return count++;
    }

    public int readAfterTimeout() {
        return read();
    }

    public int incrementAfterTimeout() {
        return increment();
    }

    public int incrementWhenFree() {
        return increment();
    }

    /** Returns the count that it found after the downgrade. */
    public int incrementAndDowngrade() {
        increment();
        return read();
    }
}
