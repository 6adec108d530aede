package io.latchwork.checker.memory;

import java.util.Arrays;

/**
 * An immutable vector clock: for each thread, how many of its events are known. A store-store fence passes on a
 * thread's stores without its loads, so a clock can know more of the stores than of the rest.
 */
public final class Clock {
    private static final int[] NONE = {};

    static final Clock ZERO = new Clock(NONE, NONE);

    private final int[] events;
    private final int[] stores;

    private Clock(int[] events, int[] stores) {
        this.events = events;
        this.stores = stores;
    }

    int count(int thread) {
        return thread < events.length ? events[thread] : 0;
    }

    boolean includesStore(int thread, int index) {
        return index <= count(thread) || (thread < stores.length && index <= stores[thread]);
    }

    Clock with(int thread, int count) {
        int[] next = Arrays.copyOf(events, Math.max(events.length, thread + 1));
        next[thread] = count;
        return new Clock(next, stores);
    }

    Clock storesOnly() {
        return new Clock(NONE, max(events, stores));
    }

    Clock join(Clock other) {
        int[] allEvents = max(events, other.events);
        int[] allStores = max(stores, other.stores);
        if (allEvents == events && allStores == stores) {
            return this;
        }
        return allEvents == other.events && allStores == other.stores ? other : new Clock(allEvents, allStores);
    }

    private static int[] max(int[] a, int[] b) {
        int[] longer = a.length >= b.length ? a : b;
        int[] shorter = longer == a ? b : a;
        int[] result = longer;
        for (int thread = 0; thread < shorter.length; thread++) {
            if (shorter[thread] > result[thread]) {
                result = result == longer ? longer.clone() : result;
                result[thread] = shorter[thread];
            }
        }
        return result;
    }
}
