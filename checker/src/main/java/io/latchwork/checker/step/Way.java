package io.latchwork.checker.step;

/** How an access ends. */
public enum Way {
    NORMAL,
    /** By a spurious wake-up or a spurious failure. */
    FLUKE,
    /** By seeing the thread's interrupt flag set. */
    INTERRUPT,
    /** By a timeout that has come late, when nothing else could happen. */
    TIMEOUT
}
