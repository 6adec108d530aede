package io.latchwork.checker.runtime;

import io.latchwork.checker.program.CheckedClass;
import io.latchwork.checker.program.CheckedField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one class initializer made and did, so that later runs can take that over without running it. While the
 * scenario's thread is alone, this takes in the initializers that it set off, since their order is then always the same.
 */
final class Memo {
    /** How far the thread's counters move. */
    record Counters(int objectsCreated, int namesAsked, int clockReads, int effects) {
        static Counters of(Strand strand) {
            return new Counters(
                    strand.objectsCreated, strand.namesAsked, strand.journal.clockReads, strand.journal.effects);
        }

        void restore(Strand strand) {
            strand.objectsCreated = objectsCreated;
            strand.namesAsked = namesAsked;
            strand.journal.clockReads = clockReads;
            strand.journal.effects = effects;
        }
    }

    final CheckedClass type;
    final @Nullable Memo outer;
    final Map<CheckedClass, ClassStates.State> classes = new LinkedHashMap<>();
    final Map<CheckedField, Cell> statics = new HashMap<>();
    final List<Shadow> shadows = new ArrayList<>();

    /** The cells of others that it wrote, each as it was found. Once it is kept, as each was left. */
    final Map<Cell, Cell.Saved> patches = new LinkedHashMap<>();

    @Nullable
    Counters counters;

    boolean isSpoiled;
    boolean isKept;

    Memo(CheckedClass type, @Nullable Memo outer) {
        this.type = type;
        this.outer = outer;
    }
}
