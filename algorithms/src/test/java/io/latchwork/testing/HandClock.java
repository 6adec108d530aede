package io.latchwork.testing;

import io.latchwork.internal.Parker;
import io.latchwork.internal.Stopwatch;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that moves only when a test says so, and can run another party's step in the middle of a call that reads it. */
public final class HandClock implements Parker {
    private final AtomicLong now = new AtomicLong(Long.MAX_VALUE - 1); // it soon wraps around
    private volatile Background.Action hook = () -> {};

    public static HandClock showing(Duration time) {
        HandClock clock = new HandClock();
        clock.set(time.toNanos());
        return clock;
    }

    /** The step runs on the reader's thread, after the time has been read. */
    public HandClock afterEachReading(Background.Action step) {
        hook = step;
        return this;
    }

    public void afterNextReading(Background.Action step) {
        hook = () -> {
            hook = () -> {};
            step.run();
        };
    }

    public Stopwatch stopwatch() {
        return new Stopwatch(this);
    }

    public void passSeconds(int seconds) {
        pass(Duration.ofSeconds(seconds));
    }

    public void pass(Duration time) {
        now.addAndGet(time.toNanos());
    }

    public void set(long nanos) {
        now.set(nanos);
    }

    @Override
    public long nanoTime() {
        long reading = now.get();
        try {
            hook.run();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new AssertionError(e);
        }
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
