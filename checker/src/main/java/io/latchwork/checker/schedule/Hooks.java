package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.Names;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What rewritten code calls for its own instructions. A hook for a field or an element comes just before the real
 * instruction, and leaves it to that to throw for a null or a bad index.
 */
public final class Hooks {
    private Hooks() {}

    public static void readField(@Nullable Object holder, int fieldId) {
        if (holder != null) {
            Strand strand = Strand.current();
            CheckedField field = field(strand, fieldId);
            Cell cell = Heap.field(strand, holder, field);
            Object value = Accesses.read(strand, cell, Accesses.modeOf(field));
            if (field.isVolatile() || field.isRaceAllowed()) {
                cell.show(value);
            }
        }
    }

    public static void writeField(@Nullable Object holder, @Nullable Object value, int fieldId) {
        if (holder != null) {
            Strand strand = Strand.current();
            CheckedField field = field(strand, fieldId);
            Accesses.record(strand, Heap.field(strand, holder, field), Accesses.modeOf(field), value);
        }
    }

    /** Stands in for the instruction: static fields live in the execution. */
    public static @Nullable Object readStatic(int fieldId) {
        Strand strand = Strand.current();
        CheckedField field = field(strand, fieldId);
        Cell cell = Heap.field(strand, null, field);
        return field.isFinal() ? cell.latestValue() : Accesses.read(strand, cell, Accesses.modeOf(field));
    }

    public static void writeStatic(@Nullable Object value, int fieldId) {
        Strand strand = Strand.current();
        CheckedField field = field(strand, fieldId);
        Cell cell = Heap.field(strand, null, field);
        if (field.isFinal()) {
            cell.initialize(value);
        } else {
            Accesses.record(strand, cell, Accesses.modeOf(field), value);
        }
    }

    public static void readElement(@Nullable Object array, int index) {
        if (array != null && index >= 0 && index < Array.getLength(array)) {
            Strand strand = Strand.current();
            Accesses.read(strand, Heap.element(strand, array, index), Mode.PLAIN);
        }
    }

    public static void writeElement(@Nullable Object array, int index, @Nullable Object value) {
        if (array == null || index < 0 || index >= Array.getLength(array)) {
            return;
        }
        if (value == null
                || !(array instanceof Object[])
                || array.getClass().getComponentType().isInstance(value)) {
            Strand strand = Strand.current();
            Cell cell = Heap.element(strand, array, index);
            Accesses.record(strand, cell, Mode.PLAIN, cell.type().convert(value));
        }
    }

    public static void created(@Nullable Object object) {
        if (object != null) {
            Strand strand = Strand.current();
            strand.execution.heap.created(strand, object);
        }
    }

    public static void createdWithRows(Object array) {
        created(array);
        if (array instanceof Object[] rows) {
            Arrays.stream(rows).filter(Objects::nonNull).forEach(Hooks::createdWithRows);
        }
    }

    /** At the end of a constructor of a class with final fields. */
    public static void frozen(Object object) {
        Strand strand = Strand.current();
        if (strand.quietInitializer == null) {
            strand.execution.heap.of(object).freeze = strand.execution.graph.addFence(strand.history, Mode.OPAQUE);
        }
    }

    public static void initialize(int classId) {
        Strand strand = Strand.current();
        strand.execution.statics.ensureInitialized(
                strand, strand.execution.program().classes().get(classId));
    }

    public static void monitorEnter(Object object) {
        Heap.monitor(Objects.requireNonNull(object, "synchronized on null"))
                .mutex()
                .lock();
    }

    /** Does not throw once the execution is over: javac's handler for a synchronized block would call it for ever. */
    public static void monitorExit(Object object) {
        if (Thread.currentThread() instanceof Carrier carrier
                && carrier.strand != null
                && (carrier.strand.execution.isOver() || carrier.isDismissed())) {
            return;
        }
        Heap.monitor(object).mutex().unlock();
    }

    public static @Nullable Object loopHead(@Nullable Object previous, @Nullable Object[] liveLocals) {
        loopTurn();
        Strand strand = Strand.current();
        return strand.quietInitializer != null ? null : strand.journal.atLoopHead(previous, Arrays.asList(liveLocals));
    }

    /** Makes the values of a counter beyond a bound look alike to {@link #loopHead}. */
    public static Object[] capCounter(Object[] liveLocals, int index, int floor, int ceiling) {
        liveLocals[index] = Math.max(floor, Math.min(ceiling, (Integer) liveLocals[index]));
        return liveLocals;
    }

    public static void loopTurn() {
        Execution execution = Strand.current().execution;
        if (++execution.loopTurns > Execution.MAX_LOOP_TURNS) {
            throw execution.endless(Execution.MAX_LOOP_TURNS + " turns of loops");
        }
    }

    /** At the start of a handler that could swallow an error that is the checker's and not the scenario's. */
    public static void caught(Throwable thrown) {
        Strand strand = Strand.current();
        boolean cannotRun = thrown instanceof LinkageError && !(thrown instanceof ExceptionInInitializerError);
        if (cannotRun || thrown instanceof OutOfMemoryError) {
            throw strand.giveUp("cannot run the code: "
                    + Names.original(thrown.toString()).lines().findFirst().orElse(""));
        }
    }

    /** Comes before the refusal of a method that the stand-in for this class lacks. */
    public static void needsRealClass(String name) {}

    @SuppressWarnings("DoNotCallSuggester") // only rewritten code calls it
    public static void unsupported(String what) {
        throw Strand.current().unsupported(what);
    }

    private static CheckedField field(Strand strand, int id) {
        return strand.execution.program().fields().get(id);
    }
}
