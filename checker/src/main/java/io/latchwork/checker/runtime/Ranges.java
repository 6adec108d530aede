package io.latchwork.checker.runtime;

import io.latchwork.checker.memory.Mode;
import java.lang.reflect.Array;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plain accesses to a run of array elements, on behalf of code that is not rewritten. */
public final class Ranges {
    private Ranges() {}

    /** Leaves what was read in the real array. Indices outside the array are left for the JDK to complain of. */
    public static void read(Object array, int from, int to) {
        Strand strand = Strand.current();
        Map<Cell, @Nullable Object> seen = new LinkedHashMap<>();
        int end = Math.min(to, Array.getLength(array));
        for (int i = Math.max(from, 0); i < end; ) {
            Cell cell = Heap.element(strand, array, i);
            Object value = Accesses.read(strand, cell, Mode.PLAIN);
            if (cell.realValueMayDiffer) {
                seen.put(cell, value); // shown last, since other threads may run at the next read
            }
            i = cell.index() + cell.width();
        }
        seen.forEach(Cell::show);
    }

    /** A new array, which no hook knows of, with what the real one has in the range. */
    public static Object copy(Object array, int from, int to) {
        Object copy = Array.newInstance(array.getClass().getComponentType(), to - from);
        System.arraycopy(array, from, copy, 0, to - from);
        return copy;
    }

    /** Writes the first {@code count} of the values from the index on. The real array must not have them yet. */
    public static void write(Object array, int from, Object values, int count) {
        Strand strand = Strand.current();
        for (int i = 0; i < count; ) {
            Cell cell = Heap.element(strand, array, from + i);
            int width = cell.width();
            if (width == 1) {
                Accesses.write(strand, cell, Mode.PLAIN, Cell.realElement(values, i++));
            } else if (cell.index() == from + i && i + width <= count) {
                Accesses.write(strand, cell, Mode.PLAIN, cell.type().convert(Words.get((byte[]) values, i, width)));
                i += width;
            } else {
                Words.writeByte(strand, cell, from + i, ((byte[]) values)[i++]);
            }
        }
    }

    /** Accounts for what real code has just put in the array, over the first {@code count} of the values {@code before}. */
    public static void overwritten(Object array, int from, Object before, int count) {
        Object values = copy(array, from, from + count);
        System.arraycopy(before, 0, array, from, count); // a new cell takes its initial value from the array
        write(array, from, values, count);
    }
}
