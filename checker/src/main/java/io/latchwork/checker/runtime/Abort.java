package io.latchwork.checker.runtime;

/** Unwinds a thread whose execution is over. Every hook throws it again, so catching it gets checked code nowhere. */
final class Abort extends Error {
    private static final long serialVersionUID = 1;

    Abort() {
        super("this execution is over", null, false, false);
    }
}
