package io.latchwork.checker.disk;

import io.latchwork.checker.execution.Action;
import java.util.Objects;

/** A {@link DiskCall} as one execution made it. */
record Call(Action action, DiskCall what) {
    /** How many changes its variable had had before it. */
    int changesSeen() {
        return Objects.requireNonNull(action.event().source()).position();
    }

    boolean isCauseOf(Call later) {
        return action.event().isCauseOf(later.action.event());
    }
}
