package io.latchwork.fastpath;

import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.internal.Modes;
import io.latchwork.internal.SharedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/** A shared table that only notes what it is asked. */
final class NotingTable implements SharedTable<String> {
    private static final int MOST_CALLS = 1000;

    /** Answers each request. */
    BooleanSupplier grants = () -> true;

    /** Runs between a scan's look at a slot and its taking of the modes. */
    Runnable beforeTaking = () -> {};

    private final List<String> calls = new ArrayList<>();

    /** Returns the calls since it was last asked. */
    List<String> calls() {
        List<String> all = List.copyOf(calls);
        calls.clear();
        return all;
    }

    @Override
    public void adopt(String owner, Object key, int hash, IntSupplier take) {
        beforeTaking.run();
        note("adopt", owner, key, take.getAsInt());
    }

    @Override
    public boolean acquire(String owner, Object key, int hash, LockMode mode, long nanos) {
        note("acquire", owner, key, Modes.of(mode));
        return grants.getAsBoolean();
    }

    @Override
    public void release(String owner, Object key, int hash, int modes) {
        note("release", owner, key, modes);
    }

    @Override
    public void releaseAdopted(String owner, int hash) {
        throw new AssertionError("the fast path names its keys");
    }

    private void note(String call, String owner, Object key, int modes) {
        assertNotNull(key, "the key");
        assertTrue(calls.size() < MOST_CALLS, "the table is asked again and again");
        calls.add(call + " " + owner + " " + key + " " + Modes.list(modes));
    }
}
