package io.latchwork.checker.disk;

/** The power failures of one execution can leave more states than anybody would wait for. */
public final class TooManyStates extends Exception {
    static final int LIMIT = 200_000;

    private static final long serialVersionUID = 1;

    private TooManyStates(String reason) {
        super(reason);
    }

    static TooManyStates ofOneMoment() {
        return new TooManyStates("one power failure can leave the disk in more than " + LIMIT
                + " states, since each unsynced sector or name doubles them; write less between syncs");
    }

    static TooManyStates ofMoments() {
        return new TooManyStates("the power can fail at more than " + LIMIT
                + " different moments of one execution; let the threads write and print less");
    }
}
