package io.latchwork.checker.runtime;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.step.Fact;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The places where several bytes of an array are used as one atomic variable. Each byte is a cell of its own until the
 * search learns of such a word. From then on one cell stands for all its bytes, whichever way they are accessed.
 */
public final class Words {
    /** The width of each word, by its array's identity hash code and its index. */
    private final Map<Long, Integer> widths = new HashMap<>();

    Words(Set<Fact> facts) {
        for (Fact fact : facts) {
            if (fact.kind() == Fact.Kind.WORD) {
                String[] parts = fact.subject().split(":", 2);
                widths.put(Long.parseLong(parts[0]), Integer.parseInt(parts[1]));
            }
        }
    }

    /** The cell of the word at an index that is a multiple of its width. */
    public static Cell at(Strand strand, byte[] array, int index, int width) {
        Cell cell = Heap.element(strand, array, index);
        if (cell.index() == index && cell.width() == width) {
            return cell;
        }
        for (int i = index; i < index + width; i++) {
            if (Heap.element(strand, array, i).width() > 1) {
                throw strand.unsupported("atomic accesses of different sizes to the same bytes");
            }
        }
        strand.require(new Fact(Fact.Kind.WORD, place(cell.origin, index) + ":" + width));
        throw new IllegalStateException("a word is known, and yet its bytes have cells of their own");
    }

    public static long get(byte[] array, int index, int width) {
        long word = 0;
        for (int i = width - 1; i >= 0; i--) {
            word = word << Byte.SIZE | Byte.toUnsignedLong(array[index + i]);
        }
        return word;
    }

    public static void set(byte[] array, int index, int width, long word) {
        for (int i = 0; i < width; i++) {
            array[index + i] = (byte) (word >> (Byte.SIZE * i));
        }
    }

    static void writeByte(Strand strand, Cell word, int index, byte value) {
        int shift = Byte.SIZE * (index - word.index());
        long others = ValueType.toLong(Accesses.read(strand, word, Mode.PLAIN)) & ~(0xFFL << shift);
        Accesses.write(strand, word, Mode.PLAIN, word.type().convert(others | Byte.toUnsignedLong(value) << shift));
    }

    /** A new cell for the word that has this byte, if there is such a word. */
    @Nullable
    Cell covering(byte[] array, int index, Origin origin) {
        for (int width = Short.BYTES; width <= Long.BYTES && !widths.isEmpty(); width *= 2) {
            int first = index & -width;
            if (widths.getOrDefault(place(origin, first), 0) == width && first + width <= array.length) {
                return Cell.ofWord(array, first, width, origin);
            }
        }
        return null;
    }

    private static long place(Origin origin, int index) {
        return (long) origin.hash() << Integer.SIZE | index;
    }
}
