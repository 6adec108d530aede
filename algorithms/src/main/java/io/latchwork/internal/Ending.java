package io.latchwork.internal;

/** How a wait ended. */
public enum Ending {
    /** The caller has what it asked for. */
    GRANTED,
    /** Another thread woke the caller. */
    SIGNALLED,
    TIMED_OUT,
    /** The interrupt flag has been cleared, so someone must throw or set it again. */
    INTERRUPTED;

    /** Returns this, or throws if it is {@link #INTERRUPTED}. */
    public Ending unlessInterrupted() throws InterruptedException {
        if (this == INTERRUPTED) {
            throw new InterruptedException();
        }
        return this;
    }
}
