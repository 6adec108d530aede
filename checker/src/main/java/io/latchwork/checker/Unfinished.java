package io.latchwork.checker;

import org.jspecify.annotations.Nullable;

/** Says that a search or a run was cut short, and why. */
final class Unfinished extends Exception {
    private static final long serialVersionUID = 1;

    Unfinished(String reason, @Nullable Throwable cause) {
        super(reason, cause);
    }
}
