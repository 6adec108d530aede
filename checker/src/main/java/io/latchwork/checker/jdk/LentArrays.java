package io.latchwork.checker.jdk;

import io.latchwork.checker.runtime.ForeignCalls;
import io.latchwork.checker.runtime.Heap;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Ranges;
import io.latchwork.checker.runtime.Strand;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * The calling thread's accesses to the arrays that real JDK code reads, fills or makes. Each hook is given the call's
 * receiver, if it has one, and does nothing if that turns out to be checked code, which has hooks of its own.
 */
public final class LentArrays {
    private LentArrays() {}

    /** Indices outside the array are left for the JDK to complain of. */
    public static void read(@Nullable Object receiver, @Nullable Object array, int from, int to) {
        if (array != null && RealObjects.runsRealCode(receiver)) {
            Ranges.read(array, from, to);
        }
    }

    /** An element's cell takes its first value from the array, so it has to exist before the JDK writes there. */
    public static void beforeFilling(@Nullable Object receiver, @Nullable Object array) {
        if (array != null && mayFill(receiver, array)) {
            Strand strand = Strand.current();
            for (int i = 0; i < Array.getLength(array); i++) {
                ForeignCalls.refresh(Heap.element(strand, array, i));
            }
        }
    }

    public static void filled(@Nullable Object receiver, Object array, int from, int to) {
        if (mayFill(receiver, array)) {
            int end = Math.min(to, Array.getLength(array));
            if (from < end) {
                Ranges.write(array, from, Ranges.copy(array, from, end), end - from);
            }
        }
    }

    /** The contents of an array that the JDK returns are writes, unless it only hands back its argument. */
    @SuppressWarnings("ReferenceEquality")
    public static void made(@Nullable Object array, @Nullable Object receiver, @Nullable Object argument) {
        if (array != null && array != argument && RealObjects.runsRealCode(receiver)) {
            if (ForeignCalls.adopt(array)) {
                writtenOverZeros(array, Array.getLength(array));
            } else {
                filled(null, array, 0, Integer.MAX_VALUE);
            }
        }
    }

    /** A thread that gets the array through a race can still find it empty. */
    private static void writtenOverZeros(Object array, int count) {
        Ranges.overwritten(array, 0, Array.newInstance(array.getClass().getComponentType(), count), count);
    }

    /** A new array, of any number of dimensions. Zeros need no write, but the references to the rows do. */
    public static void allocated(Object array) {
        Hooks.created(array);
        if (array instanceof Object[] rows && rows.length > 0 && rows[0] != null) {
            Arrays.stream(rows).forEach(LentArrays::allocated);
            writtenOverZeros(rows, rows.length);
        }
    }

    public static int endOfCodePoint(int index, char[] text) {
        return index + (index >= 0 && index < text.length && Character.isHighSurrogate(text[index]) ? 2 : 1);
    }

    public static int startOfCodePoint(int end, char[] text) {
        return end - (end > 0 && end <= text.length && Character.isLowSurrogate(text[end - 1]) ? 2 : 1);
    }

    /** How much of the array {@code toArray} has written. */
    public static int endOfCopy(Object receiver, Object[] array) {
        return RealObjects.runsRealCode(receiver)
                        && receiver instanceof Collection<?> items
                        && items.size() <= array.length
                ? items.size() + 1
                : 0;
    }

    /** A checked class can inherit methods that fill an array of primitives, such as {@code nextBytes}. */
    private static boolean mayFill(@Nullable Object receiver, Object array) {
        return !(array instanceof Object[] || receiver instanceof InputStream) || RealObjects.runsRealCode(receiver);
    }
}
