package io.latchwork.kit;

import org.jspecify.annotations.Nullable;

/**
 * The speed of an algorithm over that of a peer in the same run, with its 95% interval.
 *
 * @param target the least ratio aimed for, if any
 * @param published the same ratio for PostgreSQL's whole server, if this repeats an experiment that gave one
 * @param detail for a ratio that is not one of speeds, such as of waits, the figures behind it
 */
public record Measurement(
        String key,
        String name,
        String peer,
        double ratio,
        double low,
        double high,
        @Nullable Double target,
        @Nullable Double published,
        @Nullable String detail) {
    /** What a benchmark process says as it stops, if it cannot link against the library of a review's base. */
    public static final String BASE_LACKS_CODE = "the benchmark uses code that the base does not have";

    public Measurement(
            String key, String name, String peer, double ratio, double low, double high, @Nullable Double target) {
        this(key, name, peer, ratio, low, high, target, null, null);
    }

    public boolean comparesSpeeds() {
        return detail == null;
    }
}
