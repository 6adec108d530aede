package io.latchwork.lwlock;

import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.model.ClientsWithoutCarrier;

/** Platform and virtual threads that {@code read}, {@code write} or {@code write-twice} under one lock. The second argument is a policy. */
public final class LockClientsWithoutCarrier extends ClientsWithoutCarrier {
    private final LWLock lock;
    private int writes;

    public LockClientsWithoutCarrier(String... arguments) {
        super(arguments[0]);
        lock = LWLockOperations.lock(Policy.valueOf(arguments[1]), 0, this);
    }

    @Override
    protected String use(String operation) {
        if (operation.equals("write-twice")) {
            return use("write") + use("write");
        }
        if (operation.equals("write")) {
            lock.lockExclusive();
            writes++;
            lock.unlockExclusive();
            return "wrote";
        }
        lock.lockShared();
        int seen = writes;
        lock.unlockShared();
        return "read " + seen;
    }

    @Override
    protected String atRest() {
        require(lock.toString().endsWith("[free]"), "QueueFlags: the state word is not zero at rest");
        return "";
    }
}
