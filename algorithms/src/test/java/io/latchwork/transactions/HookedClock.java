package io.latchwork.transactions;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.latchwork.internal.Parker;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.function.Executable;

/** A clock that moves by hand, and can run another party's step in the middle of the call that reads it. */
final class HookedClock implements Parker {
    private final AtomicLong now = new AtomicLong(Duration.ofHours(1).toNanos());
    private volatile Executable hook = () -> {};

    void pass(Duration time) {
        now.addAndGet(time.toNanos());
    }

    /** The step runs on the reader's thread, after the time has been read. */
    void afterEachReading(Executable step) {
        hook = step;
    }

    void afterNextReading(Executable step) {
        hook = () -> {
            hook = () -> {};
            step.execute();
        };
    }

    @Override
    public long nanoTime() {
        long reading = now.get();
        assertDoesNotThrow(hook);
        return reading;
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
