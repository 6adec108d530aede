package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Mode;
import java.lang.reflect.Array;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** The accesses by which the package {@code jdk} accounts for code that is not rewritten. */
public final class ForeignCalls {
    private static final String CHOOSING = "choosing";

    private ForeignCalls() {}

    /** Every reference that the real JDK returns comes here, unless it is known to be new. */
    public static void returned(@Nullable Object result) {}

    /** Comes before a call that may read a JDK object that can change, with no access to show for it. */
    public static void mayReadHiddenState() {}

    /** Counts the object as made by this thread, and returns true, unless the execution has met it before. */
    public static boolean adopt(Object object) {
        Strand strand = Strand.current();
        int before = strand.objectsCreated;
        strand.execution.heap.created(strand, object);
        return strand.objectsCreated != before;
    }

    /** A plain access to all the state of a JDK object, such as a {@code StringBuilder}. */
    public static void accessContents(Object object, boolean write) {
        Strand strand = Strand.current();
        Cell contents = strand.execution.heap.of(object).contents();
        if (write) {
            Accesses.record(strand, contents, Mode.PLAIN, new Object());
        } else {
            Accesses.read(strand, contents, Mode.PLAIN);
        }
    }

    /** The same for a second variable, which is only ever used under the object's monitor. */
    public static void accessGuardedPart(Object object, boolean write) {
        accessContents(Heap.monitor(object), write);
    }

    /** Puts the latest value in the real variable, where an atomic read may have left an older one. */
    public static void refresh(Cell cell) {
        cell.show(cell.latestValue());
    }

    /** A free choice that the first thread to ask makes for the whole execution. It orders no memory. */
    public static long chooseOnce(Object subject, int options, IntToLongFunction valueOfOption) {
        Strand strand = Strand.current();
        Cell cell = strand.execution.heap.of(subject).contents();
        Rule claim =
                seen -> seen == null ? CHOOSING : CHOOSING.equals(seen) ? Rule.Answer.BLOCKED : Rule.Answer.READ_ONLY;
        strand.noteThatItsIdentityMatters();
        if (strand.perform(Request.access("read", cell, Mode.OPAQUE, claim)) instanceof Long chosen) {
            return chosen;
        }
        long chosen = valueOfOption.applyAsLong(
                (Integer) Objects.requireNonNull(strand.perform(Request.choice("choose", options))));
        strand.perform(Request.access("write", cell, Mode.OPAQUE, seen -> chosen));
        return chosen;
    }

    /** {@code System.arraycopy}. */
    public static void copyArray(Object from, int fromIndex, Object to, int toIndex, int length) {
        boolean inRange = from.getClass().isArray()
                && to.getClass().isArray()
                && (fromIndex | toIndex | length) >= 0
                && length <= Math.min(Array.getLength(from) - fromIndex, Array.getLength(to) - toIndex);
        Strand strand = Strand.current();
        Cell[] targets = new Cell[inRange ? length : 0];
        for (int i = 0; i < targets.length; i++) {
            Hooks.readElement(from, fromIndex + i);
            targets[i] = Heap.element(strand, to, toIndex + i);
        }
        System.arraycopy(from, fromIndex, to, toIndex, length);
        for (Cell target : targets) {
            Accesses.record(strand, target, Mode.PLAIN, Cell.realElement(to, target.index()));
        }
    }
}
