package io.latchwork.checker.memory;

import java.util.Arrays;

/**
 * An immutable vector clock: for each thread, how many of its events are known. Virtual time rides along, so that a
 * thread never reads an earlier time than one that happens before it.
 */
public final class Clock {
    public static final Clock ZERO = new Clock(new int[0], 0);

    private final int[] counts;
    private final long nanos;

    private Clock(int[] counts, long nanos) {
        this.counts = counts;
        this.nanos = nanos;
    }

    /** Whether the thread's event with this index, counted from 1, is known. */
    public boolean includes(int thread, int index) {
        return index <= count(thread);
    }

    int count(int thread) {
        return thread < counts.length ? counts[thread] : 0;
    }

    public long nanos() {
        return nanos;
    }

    Clock at(long laterNanos) {
        return new Clock(counts, laterNanos);
    }

    Clock with(int thread, int count) {
        int[] next = Arrays.copyOf(counts, Math.max(counts.length, thread + 1));
        next[thread] = count;
        return new Clock(next, nanos);
    }

    public Clock join(Clock other) {
        if (covers(other)) {
            return this;
        }
        if (other.covers(this)) {
            return other;
        }
        int[] next = new int[Math.max(counts.length, other.counts.length)];
        for (int thread = 0; thread < next.length; thread++) {
            next[thread] = Math.max(count(thread), other.count(thread));
        }
        return new Clock(next, Math.max(nanos, other.nanos));
    }

    private boolean covers(Clock other) {
        if (other.counts.length > counts.length || other.nanos > nanos) {
            return false;
        }
        for (int thread = 0; thread < other.counts.length; thread++) {
            if (other.counts[thread] > counts[thread]) {
                return false;
            }
        }
        return true;
    }
}
