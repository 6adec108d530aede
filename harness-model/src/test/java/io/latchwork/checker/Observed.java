package io.latchwork.checker;

import io.latchwork.checker.execution.Observer;

/** Reaches the checker's hook for observers, which is not part of its API. */
public final class Observed {
    private Observed() {}

    public static Result explore(Checker checker, Observer observer) {
        return checker.explore(observer);
    }
}
