package io.latchwork.internal;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Says that a log has failed for good, so that a commit log which depends on it need not stay open to try again. */
public final class FinalFailure extends IOException {
    private static final long serialVersionUID = 1;
    private static final int MOST_CAUSES = 16; // a chain of causes may be a circle

    public FinalFailure(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Returns whether one is {@code thrown} or among its causes. */
    public static boolean isBehind(Throwable thrown) {
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++, cause = cause.getCause()) {
            if (cause instanceof FinalFailure) {
                return true;
            }
        }
        return false;
    }
}
