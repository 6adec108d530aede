package io.latchwork.checker;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A scenario written as a lambda or a method reference. It makes all the objects that its threads share, since each
 * execution must begin afresh. So it may capture only strings, primitives and enums, and {@code this} if that has no
 * fields. It is serializable only so that the checker can find its code.
 */
@FunctionalInterface
public interface Scenario extends Serializable {
    /** Starts threads, joins them, and throws if something is wrong. */
    void run() throws Throwable;

    /** A scenario whose executions each have an outcome. */
    @FunctionalInterface
    interface WithOutcome extends Serializable {
        /** As {@link Scenario#run}. What it returns, as a string, is the outcome. */
        @Nullable
        Object call() throws Throwable;
    }
}
