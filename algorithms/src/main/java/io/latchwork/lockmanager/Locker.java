package io.latchwork.lockmanager;

import io.latchwork.LockWait;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A backend, as the shared table knows it. */
final class Locker {
    final String name;
    final int number;

    /** Guarded by the partition of the request. */
    @Nullable
    Request waiting;

    /** Unless it is null, a request that is refused or times out puts here who was in its way. The owner's alone. */
    @Nullable
    List<LockWait> inTheWay;

    Locker(String name, int number) {
        this.name = name;
        this.number = number;
    }

    @Override
    public String toString() {
        return "backend " + name;
    }
}
