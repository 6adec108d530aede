package io.latchwork.checker.jdk.files;

import io.latchwork.checker.disk.DiskCall;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.DiskSteps;
import io.latchwork.checker.step.Bits;
import io.latchwork.checker.step.Operation;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A value that is too large for a step, such as a file. Its variable holds a hash of the changes so far, and so a reply
 * stands for all that a thread can learn of it.
 */
final class Versions<T> {
    private final Cell cell;
    private final Map<Long, T> values = new HashMap<>();

    Versions(Cell cell, T initial) {
        this.cell = cell;
        values.put(0L, initial);
    }

    T read() {
        return read(0, null);
    }

    T read(long fingerprint, @Nullable DiskCall recorded) {
        return valueOf(DiskSteps.perform(Operation.READ, cell, 0, fingerprint, recorded));
    }

    /** Makes the change atomically, and returns the value that it was made to. */
    T change(long fingerprint, @Nullable DiskCall recorded, UnaryOperator<T> change) {
        long seen = DiskSteps.perform(Operation.CHANGE_DISK, cell, 0, fingerprint, recorded);
        T before = valueOf(seen);
        values.put(Bits.mix(seen, fingerprint), change.apply(before));
        return before;
    }

    private T valueOf(long version) {
        return Objects.requireNonNull(values.get(version));
    }
}
