package io.latchwork.internal;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import java.util.function.IntSupplier;

/**
 * What the fast path and the lazy VXID ask of the lock table. Sets of modes are those of {@link Modes}.
 *
 * <p>For as long as an owner holds a mode on a key, it names that key by the same object, unless it is an
 * {@link OwnKey}. So a release calls none of the user's code, allocates nothing, and cannot fail.
 *
 * @param <O> who holds a lock
 */
public interface SharedTable<O> {
    /** A timeout that never ends. One of zero is a try, which throws neither checked exception. */
    long FOREVER = -1;

    /**
     * Enters locks that an owner already has elsewhere. It calls {@code take} for their modes, which may be none, in
     * the same critical section, so nobody who asks the table finds them in neither place. If it throws, it has not
     * called {@code take}.
     */
    void adopt(O owner, Object key, int hash, IntSupplier take);

    /** Returns whether a mode that the owner does not hold was granted in time. Otherwise nothing has changed. */
    boolean acquire(O owner, Object key, int hash, LockMode mode, long nanos)
            throws DeadlockException, InterruptedException;

    /** Releases modes that the owner holds in the table. */
    void release(O owner, Object key, int hash, int modes);

    /**
     * Releases what {@link #adopt} has entered for the owner under an {@link OwnKey}, of which there is one at a time.
     * The owner did not make that key, and could not make an equal one without allocating.
     */
    void releaseAdopted(O owner, int hash);
}
