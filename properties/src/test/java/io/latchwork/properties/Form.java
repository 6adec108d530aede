package io.latchwork.properties;

import java.time.Duration;

/** The four forms that a wait comes in. */
public enum Form {
    PLAIN,
    TIMED,
    INTERRUPTIBLE,
    TRY;

    /** Longer than any property lets pass, so that only {@link Stage.Actor#expire} ends it. */
    public static final Duration TIMEOUT = Duration.ofDays(1);
}
