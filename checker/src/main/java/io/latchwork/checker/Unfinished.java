package io.latchwork.checker;

/** Says that a search or a run was cut short, and why. */
final class Unfinished extends Exception {
    private static final long serialVersionUID = 1;

    Unfinished(String reason, Throwable cause) {
        super(reason, cause);
    }
}
