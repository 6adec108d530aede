package io.latchwork.checker.jdk;

import io.latchwork.checker.runtime.VirtualTime;
import java.util.concurrent.TimeUnit;

/** The JDK's older ways to give a timeout, in nanoseconds. */
final class Timeouts {
    private static final int MAX_NANOS = 999_999;

    private Timeouts() {}

    static long of(long millis, int nanos) {
        if (millis < 0) {
            throw new IllegalArgumentException("timeout value is negative");
        }
        if (nanos < 0 || nanos > MAX_NANOS) {
            throw new IllegalArgumentException("nanosecond timeout value out of range");
        }
        return Math.min(TimeUnit.MILLISECONDS.toNanos(millis), VirtualTime.FOREVER) + nanos;
    }

    static long zeroMeansForever(long millis, int nanos) {
        return millis == 0 && nanos == 0 ? VirtualTime.FOREVER : of(millis, nanos);
    }

    static long until(long epochMillis) {
        long now = Clocks.currentTimeMillis();
        return epochMillis <= now ? 0 : of(epochMillis - now, 0);
    }
}
