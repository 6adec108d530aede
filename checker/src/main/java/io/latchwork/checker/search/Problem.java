package io.latchwork.checker.search;

import io.latchwork.checker.execution.Bounds;
import io.latchwork.checker.execution.Observer;
import io.latchwork.checker.step.Interpreter;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What is to be searched.
 *
 * @param interpreters makes the means to run the scenario, one for each worker
 * @param bounds what may happen to a thread for no reason
 * @param preemptions the bound, if only schedules with few preemptions are wanted
 * @param sample the random executions to run in place of a search
 * @param alike sets of names of threads that the user has declared interchangeable
 * @param workers how many threads may search at once
 * @param remembersSteps whether what a thread did may be kept from one execution to the next
 * @param observer judges each execution
 */
public record Problem(
        Supplier<Interpreter> interpreters,
        Bounds bounds,
        OptionalInt preemptions,
        @Nullable Sample sample,
        List<Set<String>> alike,
        int workers,
        boolean remembersSteps,
        Observer observer) {
    private static final int BYTES_PER_STEP = 100;
    private static final long MAX_STEPS = 3_000_000;

    /** How many steps one cache may hold. All of them together stay within a quarter of the heap. */
    long cacheLimit() {
        long share = Runtime.getRuntime().maxMemory() / 4 / (workers + 1);
        return remembersSteps ? Math.min(MAX_STEPS, share / BYTES_PER_STEP) : 0;
    }
}
