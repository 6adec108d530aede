package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Event;
import org.jspecify.annotations.Nullable;

/** Steers one execution. It is asked whenever every thread has announced its next request or has ended. */
public interface Scheduler {
    /** Returns null if no thread is to move. May {@link Execution#end} the execution instead. */
    @Nullable
    Move next(Execution execution);

    /** Hears of the event that the last move added. */
    default void added(Strand strand, Event event) {}
}
