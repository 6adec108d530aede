package io.latchwork.checker.schedule;

import io.latchwork.checker.program.CheckedClass;
import org.jspecify.annotations.Nullable;

/**
 * Where an object came from.
 *
 * @param creator the thread that made it, unless that is unknown or was running a quiet initializer
 * @param serial how many objects the creator had made before
 * @param initializer the class whose quiet initializer made it
 * @param identity the source of its identity hash code
 */
record Origin(
        @Nullable Strand creator, int serial, @Nullable CheckedClass initializer, long identity) {
    static final Origin UNKNOWN = new Origin(null, 0, null, 0);
}
