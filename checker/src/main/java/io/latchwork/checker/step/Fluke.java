package io.latchwork.checker.step;

/** The things that may happen to a thread for no reason, a limited number of times. None of them rescues anybody. */
public enum Fluke {
    WAKE_UP,
    WEAK_FAILURE,
    CLOCK_JUMP
}
