package io.latchwork.lockmanager;

import io.latchwork.internal.OwnKey;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one backend holds of one lock in the table. It exists while the backend holds or waits for a mode. */
final class Hold extends Chains.Member<Hold> {
    private @Nullable Locker locker;
    private @Nullable Object key;
    private @Nullable SharedLock lock;
    int modes;
    boolean waiting;

    /** The neighbours among the lock's holds, which are kept oldest first. */
    @Nullable
    Hold older;

    @Nullable
    Hold newer;

    /** The neighbours among those of the lock's holds that have a mode, in no order. */
    @Nullable
    Hold previousHolder;

    @Nullable
    Hold nextHolder;

    /** By the mode asked about, what others wait for this hold to give up. */
    @Nullable
    Departure @Nullable [] departures;

    void open(Locker newLocker, Object lockersKey, SharedLock newLock) {
        locker = newLocker;
        key = lockersKey;
        lock = newLock;
    }

    /** Lets go of everything, so that a spare keeps nothing alive. */
    void close() {
        locker = null;
        key = null;
        lock = null;
        departures = null;
    }

    boolean isFor(Locker someone, Object theirKey) {
        return locker == someone && (key == theirKey || (theirKey instanceof OwnKey && theirKey.equals(key)));
    }

    Locker locker() {
        return Objects.requireNonNull(locker);
    }

    /** Returns the object by which its backend names the key. */
    Object key() {
        return Objects.requireNonNull(key);
    }

    SharedLock lock() {
        return Objects.requireNonNull(lock);
    }
}
