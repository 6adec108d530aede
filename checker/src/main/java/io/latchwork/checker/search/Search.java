package io.latchwork.checker.search;

import io.latchwork.checker.execution.Ending;
import org.jspecify.annotations.Nullable;

/** Chooses executions, one after another. */
interface Search {
    /** Takes the execution on to the end of the next one and says how that ended, or returns null if none is left. */
    @Nullable
    Ending next();

    /** How many decisions it has made. Unlike time, this is the same on every run. */
    long work();
}
