package io.latchwork.groupclog;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.LWLockOperations;
import io.latchwork.specs.Values;
import java.io.IOException;

/** Additions to a total through one group. Each says what the total had reached when it was applied. */
public class GroupUpdateOperations {
    private static final class Addition {
        int amount;
        boolean fails;
        int reached;
    }

    private final LWLock lock;
    private final GroupUpdate<Addition, IOException> group;
    private int total;

    public GroupUpdateOperations() {
        this(Parker.system());
    }

    public GroupUpdateOperations(Parker parker) {
        lock = LWLockOperations.lock(parker);
        group = group(lock, this::apply, 0, parker);
    }

    /** A group whose callers spin so often before they join the list. */
    public static <R, X extends Exception> GroupUpdate<R, X> group(
            LWLock lock, GroupUpdate.Action<R, X> action, int spins, Parker parker) {
        return new GroupUpdate<>(lock, action, parker, spins);
    }

    public String add(@Values(1) int amount) {
        return update(amount, false);
    }

    public String addAndThrow(@Values(2) int amount) {
        return update(amount, true);
    }

    public int total() {
        lock.lockShared();
        int seen = total;
        lock.unlockShared();
        return seen;
    }

    private String update(int amount, boolean fails) {
        Addition request = new Addition();
        request.amount = amount;
        request.fails = fails;
        try {
            group.update(request);
            return "reached " + request.reached;
        } catch (IOException e) {
            return "threw at " + request.reached;
        }
    }

    private void apply(Addition request) throws IOException {
        total += request.amount;
        request.reached = total;
        if (request.fails) {
            throw new IOException("injected");
        }
    }
}
