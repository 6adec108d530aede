package io.latchwork.kit;

/** What a check found, from the best news to the worst. */
public enum Verdict {
    /** Every execution of the stated scenario was covered. */
    COMPLETE,
    /** Every execution within a stated further bound was covered. */
    BOUNDED,
    /** A stated number of random or stress runs passed. */
    SAMPLED,
    /** The check did not run, or did not finish. */
    INCOMPLETE,
    /** A counter-example exists. */
    FAILED;

    public boolean passed() {
        return compareTo(SAMPLED) <= 0;
    }

    /** Returns the status with which a command exits if this is its worst verdict. */
    public int exitStatus() {
        return this == FAILED ? 1 : this == INCOMPLETE ? 3 : 0;
    }
}
