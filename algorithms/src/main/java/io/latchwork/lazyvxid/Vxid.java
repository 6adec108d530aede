package io.latchwork.lazyvxid;

import io.latchwork.internal.VxidLocks;
import org.jspecify.annotations.Nullable;

/**
 * Names one transaction of one lock manager, and never another. It is immutable, and any thread may use it. It has no
 * meaning after a restart, so it is not for storing.
 */
public final class Vxid {
    static {
        VxidLocks.register(LazyVxidLocks::new);
    }

    final Cell<?> cell;
    private final long localId;

    Vxid(Cell<?> cell, long localId) {
        this.cell = cell;
        this.localId = localId;
    }

    /** Returns the number of its backend, from 0. A later backend may get the same one. */
    public int backendNumber() {
        return cell.number;
    }

    /** Returns its place, from 1, among the transactions of all backends that have had this number. */
    public long localId() {
        return localId;
    }

    /** Returns, without waiting, whether it has ended. If so, all that it did happens-before the return. */
    public boolean hasEnded() {
        return LazyVxidLocks.hasEnded(this);
    }

    @Override
    @SuppressWarnings("exports") // users need not have the annotation
    public boolean equals(@Nullable Object other) {
        return other instanceof Vxid vxid && cell == vxid.cell && localId == vxid.localId;
    }

    @Override
    public int hashCode() {
        return hash();
    }

    /** Has a name of its own because Lincheck rewrites calls of {@code hashCode}, and can change their results. */
    int hash() {
        return hashOf(cell.number, localId);
    }

    static int hashOf(int backendNumber, long localId) {
        return backendNumber * 1_000_003 + Long.hashCode(localId);
    }

    /** Returns the two numbers as PostgreSQL prints them, such as {@code 3/17}. */
    @Override
    public String toString() {
        return cell.number + "/" + localId;
    }
}
