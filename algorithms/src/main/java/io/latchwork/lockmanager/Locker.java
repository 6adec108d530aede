package io.latchwork.lockmanager;

import io.latchwork.LockWait;
import io.latchwork.internal.Parker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A backend, as the shared table knows it. */
final class Locker {
    final String name;
    final int number;

    /** Written under the partition of the request. A {@link CycleProbe} and {@link #cancelWaits} read it without. */
    volatile @Nullable Request waiting;

    /** Its transaction's lock while that is in the table, guarded by that lock's partition. */
    @Nullable
    Hold transaction;

    /** Once it is set, every wait in a queue ends as if it had timed out. */
    volatile boolean cancelled;

    /** Unless it is null, a request that is refused or times out puts here who was in its way. The owner's alone. */
    @Nullable
    List<LockWait> inTheWay;

    Locker(String name, int number) {
        this.name = name;
        this.number = number;
    }

    /** A waiter queues and then reads {@code cancelled}, so either it sees that or this finds its request. */
    void cancelWaits(Parker parker) {
        cancelled = true;
        Request request = waiting;
        if (request != null) {
            request.signal(parker);
        }
    }

    @Override
    public String toString() {
        return "backend " + name;
    }
}
