package io.latchwork.kit;

import org.jspecify.annotations.Nullable;

/** Thrown by a check whose tool crashed or stopped early. It is neither a pass nor a counter-example. */
public final class IncompleteCheck extends RuntimeException {
    private static final long serialVersionUID = 1;

    public IncompleteCheck(String reason, @Nullable Throwable cause) {
        super(reason, cause);
    }
}
