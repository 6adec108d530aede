package io.latchwork.kit;

import org.jspecify.annotations.Nullable;

/**
 * The speed of an algorithm over that of a peer in the same run, with its 95% interval.
 *
 * @param target the least ratio aimed for, if any
 */
public record Measurement(
        String key,
        String name,
        String peer,
        double ratio,
        double low,
        double high,
        @Nullable Double target) {
    /** What a benchmark process says as it stops, if it cannot link against the library of a review's base. */
    public static final String BASE_LACKS_CODE = "the benchmark uses code that the base does not have";
}
