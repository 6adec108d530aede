package io.latchwork.checker.jdk;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.runtime.Accesses;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.Heap;
import io.latchwork.checker.runtime.Strand;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Stands in for the instructions on which the JDK means to race. A mode is given by its name. */
public final class RacyAccesses {
    private RacyAccesses() {}

    public static @Nullable Object readField(Object holder, int fieldId, String mode) {
        Strand strand = Strand.current();
        return Accesses.read(strand, field(strand, holder, fieldId), Mode.valueOf(mode));
    }

    public static void writeField(Object holder, @Nullable Object value, int fieldId, String mode) {
        Strand strand = Strand.current();
        Cell cell = field(strand, holder, fieldId);
        Accesses.write(strand, cell, Mode.valueOf(mode), cell.type().convert(value));
    }

    /** Comes before the real instruction, and leaves the value for it in the array. */
    public static void readElement(@Nullable Object[] array, int index, String mode) {
        Strand strand = Strand.current();
        array[index] = Accesses.read(strand, Heap.element(strand, array, index), Mode.valueOf(mode));
    }

    public static void writeElement(@Nullable Object[] array, int index, @Nullable Object value, String mode) {
        Strand strand = Strand.current();
        Accesses.write(strand, Heap.element(strand, array, index), Mode.valueOf(mode), value);
    }

    private static Cell field(Strand strand, Object holder, int id) {
        return Heap.field(
                strand,
                Objects.requireNonNull(holder),
                strand.program().fields().get(id));
    }
}
