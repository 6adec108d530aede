package io.latchwork.lockmanager;

import io.latchwork.LockMode;
import org.jspecify.annotations.Nullable;

/**
 * The subject of a lock that stands for those of one backend's modes on a key that conflicted with a mode at some moment.
 * That backend holds it in EXCLUSIVE mode until it has released them all. Waiters ask for SHARE, so they go on together
 * and none depends on another getting to run. The key's partition guards it.
 */
final class Departure {
    final Object key;
    final LockMode askedAbout;
    int modesLeft;

    /** The departing backend's hold on this lock. */
    @Nullable
    Hold hold;

    Departure(Object key, LockMode askedAbout) {
        this.key = key;
        this.askedAbout = askedAbout;
    }
}
