package io.latchwork.checker.runtime;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.step.Bits;
import io.latchwork.checker.step.Operation;
import java.lang.reflect.Array;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** The accesses by which the package {@code jdk} accounts for code that is not rewritten. */
public final class ForeignCalls {
    private static final long NOT_CHOSEN = 0;
    private static final long CHOOSING = 1;
    private static final long FIRST_CHOICE = 2;

    /** Stands for the insides of an object after one change, and so for all that its thread knew then. */
    private record Contents(long nameInSteps) implements Named {}

    private ForeignCalls() {}

    /** Every reference that the real JDK returns comes here, unless it is known to be new, and so gets its name. */
    public static void returned(@Nullable Object result) {
        if (result != null) {
            Heap.shadow(Strand.current(), result);
        }
    }

    /** Counts the object as made by this thread, and returns true, unless the execution has met it before. */
    public static boolean adopt(Object object) {
        return Heap.created(Strand.current(), object);
    }

    /** A plain access to all the state of a JDK object, such as a {@code StringBuilder}. */
    public static void accessContents(Object object, boolean write) {
        Strand strand = Strand.current();
        access(strand, Heap.shadow(strand, object).contents(), write);
    }

    /** The same for a second variable, which is only ever used under the object's monitor. */
    public static void accessGuardedPart(Object object, boolean write) {
        Strand strand = Strand.current();
        access(strand, Heap.shadow(strand, object).guardedPart(), write);
    }

    /** A change builds on what was there, so it reads that too. */
    private static void access(Strand strand, Cell contents, boolean write) {
        strand.readPlain(contents);
        if (write) {
            strand.writePlain(contents, new Contents(Bits.mix(strand.nextSeed(), 0)));
        }
    }

    /** Puts the latest value in the real variable, where an atomic read may have left an older one. */
    public static void refresh(Cell cell) {
        cell.show(cell.latestValue());
    }

    /** A free choice of a number from 0 up, that the first thread to ask makes for the execution. It orders no memory. */
    public static long chooseOnce(Enum<?> subject, int options, IntToLongFunction valueOfOption) {
        Strand strand = Strand.current();
        Cell cell = strand.run.classes().global(subject.name());
        long seen = strand.perform(Operation.CLAIM, cell, Mode.OPAQUE, NOT_CHOSEN, CHOOSING);
        if (seen != NOT_CHOSEN) {
            return seen - FIRST_CHOICE;
        }
        long chosen = valueOfOption.applyAsLong(strand.choose(options));
        strand.perform(Operation.SETTLE, cell, Mode.OPAQUE, 0, FIRST_CHOICE + chosen);
        return chosen;
    }

    /** {@code System.arraycopy}. */
    public static void copyArray(Object from, int fromIndex, Object to, int toIndex, int length) {
        boolean inRange = from.getClass().isArray()
                && to.getClass().isArray()
                && (fromIndex | toIndex | length) >= 0
                && length <= Math.min(Array.getLength(from) - fromIndex, Array.getLength(to) - toIndex);

        if (!inRange) {
            System.arraycopy(from, fromIndex, to, toIndex, length); // which throws
            return;
        }
        Ranges.read(from, fromIndex, fromIndex + length);
        Object values = Ranges.copy(to, toIndex, toIndex + length);
        try {
            System.arraycopy(from, fromIndex, values, 0, length);
        } finally { // an element of the wrong type stops it half way
            Ranges.write(to, toIndex, values, length);
        }
    }

    /** What {@link #setNote} was given for the object in this execution. */
    public static @Nullable Object note(Object object) {
        return Heap.shadow(Strand.current(), object).note;
    }

    /** Keeps something that never changes beside an object that no other thread can have yet. */
    public static void setNote(Object object, Object note) {
        Heap.shadow(Strand.current(), object).note = note;
    }

    /** A variable that the JVM as a whole keeps, such as a system property. It begins as null. */
    public static Cell global(String name) {
        return Strand.current().run.classes().global(name, ValueType.REFERENCE);
    }

    /** A number that depends only on the calling thread and on how many objects and numbers it has made before. */
    public static long draw() {
        Strand strand = Strand.current();
        strand.run.setup().usedRandomness = true;
        strand.noteEffect(); // the next turn of a loop draws another
        return Bits.mix(strand.nextOrigin(null).hash(), 0);
    }

    /** Lets {@link #memoryAt} find the array. Its address is the same in every execution. */
    public static long addressOf(byte[] memory) {
        Strand strand = Strand.current();
        int block = Heap.shadow(strand, memory).origin.hash() | 1;
        strand.run.memos().nativeMemory.put(block, memory);
        return (long) block << Integer.SIZE;
    }

    /** The array that has the address, at the index that its lower half gives. */
    public static byte @Nullable [] memoryAt(long address) {
        return Strand.current().run.memos().nativeMemory.get((int) (address >>> Integer.SIZE));
    }
}
