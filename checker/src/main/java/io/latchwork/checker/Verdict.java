package io.latchwork.checker;

/** What an exploration found. */
public enum Verdict {
    /** Every execution of the scenario was covered, and none failed. */
    COMPLETE,
    /** Every execution within the bounds was covered, or a sample was run, and none failed. */
    BOUNDED,
    /** An execution failed, or none reached a goal. */
    FAILED,
    /** The budget ran out, the code uses something unsupported, or it is not deterministic. This is not a pass. */
    INCOMPLETE;

    /** Whether it is COMPLETE or BOUNDED. */
    public boolean passed() {
        return this == COMPLETE || this == BOUNDED;
    }
}
