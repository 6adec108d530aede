package io.latchwork.kit;

import java.util.Map;

/**
 * What came of an {@link Order}.
 *
 * @param text what went wrong, in a line
 * @param classes for a listing, the class that declares each check
 * @param last whether the harness takes no more orders, because something that it ran is still running
 */
public record Answer(Outcome outcome, String text, double seconds, Map<String, String> classes, boolean last) {
    /** Marks an answer among whatever else reaches the harness's output. */
    public static final String PREFIX = "latchwork-answer ";

    /** Only the first two are verdicts. */
    public enum Outcome {
        PASSED,
        FAILED,
        /** A unit test that does not apply here, such as one that needs virtual threads. */
        SKIPPED,
        INCOMPLETE,
        ASLEEP,
        BUSY
    }

    public static Answer of(Outcome outcome, String text) {
        return new Answer(outcome, text, 0, Map.of(), false);
    }

    public Answer after(double time, boolean isLast) {
        return new Answer(outcome, text, time, classes, isLast);
    }
}
