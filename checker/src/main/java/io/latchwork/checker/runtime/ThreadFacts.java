package io.latchwork.checker.runtime;

import org.jspecify.annotations.Nullable;

/** What a report says of a thread. Asking takes no step. */
public interface ThreadFacts {
    String nameForReport();

    /** What it named when it last parked. */
    @Nullable
    Object blocker();
}
