package io.latchwork.groupclog;

import org.jspecify.annotations.NullMarked;

/** Grouping changes nothing: each request acts once, as if alone, and its caller gets its own result. */
@NullMarked
public final class GroupUpdateSpec {
    private int total;

    public String add(int amount) {
        total += amount;
        return "reached " + total;
    }

    /** A request that throws after its work. */
    public String addAndThrow(int amount) {
        total += amount;
        return "threw at " + total;
    }

    /** Reads under the shared lock. */
    public int total() {
        return total;
    }
}
