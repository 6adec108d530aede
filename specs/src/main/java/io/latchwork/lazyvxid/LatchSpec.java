package io.latchwork.lazyvxid;

import java.util.concurrent.locks.LockSupport;

/** A running transaction is a latch that opens once, when it ends. What its backend does next makes no difference. */
public class LatchSpec {
    /** For the model checker, whose specifications can block. Those of Lincheck cannot. */
    public static final class Blocking extends LatchSpec {
        @Override
        public String await(int backend) {
            while (!hasEnded()) {
                LockSupport.park(this);
            }
            return super.await(backend);
        }
    }

    private boolean ended;

    public void end() {
        ended = true;
    }

    public void endAndBegin() {
        ended = true;
    }

    public void endByReconnecting() {
        ended = true;
    }

    public boolean hasEnded() {
        return ended;
    }

    public boolean awaitBriefly(int backend) {
        return ended;
    }

    /** No real call returns the second answer, so a wait cannot take effect before the end. */
    public String await(int backend) {
        return ended ? "ended" : "still waiting";
    }

    /** Takes and releases an unrelated lock in the same part of the table. */
    public boolean lockSomethingElse(int backend) {
        return true;
    }

    /** Counts what is in the table once the transaction has ended and every call has returned. */
    public int entriesLeft() {
        return 0;
    }
}
