package io.latchwork.checker.runtime;

import io.latchwork.checker.program.CheckedClass;
import org.jspecify.annotations.Nullable;

/**
 * Where an object came from.
 *
 * @param name what steps call it. Objects of one name, in any runs, begin with the same contents
 * @param creator the lineage of the thread that made it, or {@link #NOBODY}
 * @param serial how many objects the creator had made before
 * @param initializer the class whose quiet initializer made it
 * @param hash its identity hash code
 * @param blank whether every write to its fields passes a hook, so that they all begin as zero
 * @param memo that of the initializer that made it or first met it
 */
record Origin(
        long name,
        long creator,
        int serial,
        @Nullable CheckedClass initializer,
        int hash,
        boolean blank,
        @Nullable Memo memo) {
    static final long NOBODY = -1;

    static Origin unknown(long name) {
        return new Origin(name, NOBODY, 0, null, 0, false, null);
    }

    /** As is a constant, for one. */
    boolean isOfUnknownMaker() {
        return creator == NOBODY && initializer == null;
    }
}
