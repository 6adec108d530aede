package io.latchwork.specs;

import java.time.Duration;

/** The four forms that a wait comes in. */
public enum Form {
    PLAIN,
    TIMED,
    INTERRUPTIBLE,
    TRY;

    /** For a timed wait that is meant to run out, on a real clock too. */
    public static final Duration BRIEFLY = Duration.ofNanos(1000);

    /** For a timed wait that runs out only when a check makes it. */
    public static final Duration TIMEOUT = Duration.ofDays(1);

    /** The form with which an operation of a script begins, such as {@code timed-write}. */
    public static Form of(String operation) {
        for (Form form : values()) {
            if (operation.regionMatches(true, 0, form.name(), 0, form.name().length())) {
                return form;
            }
        }
        return PLAIN;
    }
}
