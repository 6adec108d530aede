package io.latchwork.lockmanager;

/** Two accounts, each under a lock of its own. Waits, timeouts and deadlocks with a retry change nothing. */
public final class TransfersSpec {
    private final int[] balances = new int[2];

    /** Moves one unit to the other account, and returns what is left in this one. */
    public int transfer(int backend, int from) {
        balances[1 - from]++;
        return --balances[from];
    }

    public int transferAfterTimeout(int backend, int from) {
        return transfer(backend, from);
    }

    public int transferByUpgrade(int backend, int from) {
        return transfer(backend, from);
    }

    public String read(int backend) {
        return balances[0] + " " + balances[1];
    }

    public int locksLeft() {
        return 0;
    }
}
