package io.latchwork.checker.jdk;

import io.latchwork.checker.runtime.VirtualTime;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Objects;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The JDK's clocks, on virtual time. */
public final class Clocks {
    private static final long EPOCH_MILLIS =
            Instant.ofEpochSecond(1_000_000_000).toEpochMilli();

    private static final class VirtualClock extends Clock {
        private final ZoneId zone;

        VirtualClock(ZoneId zone) {
            this.zone = Objects.requireNonNull(zone, "zone");
        }

        @Override
        public ZoneId getZone() {
            return zone;
        }

        @Override
        public Clock withZone(ZoneId other) {
            return new VirtualClock(other);
        }

        @Override
        public Instant instant() {
            return Instant.ofEpochMilli(EPOCH_MILLIS).plusNanos(nanoTime());
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof VirtualClock clock && zone.equals(clock.zone);
        }

        @Override
        public int hashCode() {
            return zone.hashCode();
        }

        @Override
        public String toString() {
            return "SystemClock[" + zone + "]";
        }
    }

    private Clocks() {}

    @Replaces("java.lang.System.nanoTime")
    public static long nanoTime() {
        return VirtualTime.read();
    }

    @Replaces("java.lang.System.currentTimeMillis")
    public static long currentTimeMillis() {
        return EPOCH_MILLIS + TimeUnit.NANOSECONDS.toMillis(nanoTime());
    }

    @Replaces({"java.time.Clock.systemUTC", "java.time.InstantSource.system"})
    public static Clock inUtc() {
        return inZone(ZoneOffset.UTC);
    }

    @Replaces("java.time.Clock.systemDefaultZone")
    public static Clock inDefaultZone() {
        return inZone(ZoneId.systemDefault());
    }

    @Replaces("java.time.Clock.system")
    public static Clock inZone(ZoneId zone) {
        return new VirtualClock(zone);
    }

    @Replaces("java.util.Calendar.getInstance")
    public static Calendar calendar() {
        return calendar(TimeZone.getDefault());
    }

    @Replaces("java.util.Calendar.getInstance")
    public static Calendar calendar(TimeZone zone) {
        Calendar calendar = Calendar.getInstance(zone);
        calendar.setTimeInMillis(currentTimeMillis());
        return calendar;
    }
}
