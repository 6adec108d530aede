package io.latchwork.kit;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A counter-example as data, which a report can draw with a lane for each thread. */
public record Trace(List<String> threads, List<Step> steps) {
    /**
     * One thing that a thread did.
     *
     * @param thread its place among the names of the threads
     * @param place the file and line, such as {@code LWLock.java:120}
     * @param source the text of that line, or nothing
     * @param staleFrom for a read that missed a newer write, the index of the step whose write it saw; -1 if that is
     *     not among the steps
     */
    public record Step(
            int thread,
            String action,
            String place,
            String source,
            @Nullable Integer staleFrom) {}
}
