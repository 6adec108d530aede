package io.latchwork.checker.runtime;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.step.Fact;
import io.latchwork.checker.step.Operation;
import java.lang.reflect.Array;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
            Accesses.load(strand, cell, Accesses.modeOf(field));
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
        if (!isConstant(field, cell)) {
            return Accesses.read(strand, cell, Accesses.modeOf(field));
        }
        strand.got(cell);
        return cell.latestValue();
    }

    public static void writeStatic(@Nullable Object value, int fieldId) {
        Strand strand = Strand.current();
        CheckedField field = field(strand, fieldId);
        Cell cell = Heap.field(strand, null, field);
        if (isConstant(field, cell)) {
            strand.run.shadows().filled(cell, value);
        } else {
            Accesses.record(strand, cell, Accesses.modeOf(field), value);
        }
    }

    public static void readElement(@Nullable Object array, int index) {
        if (array != null && index >= 0 && index < Array.getLength(array)) {
            Strand strand = Strand.current();
            Accesses.load(strand, Heap.element(strand, array, index), Mode.PLAIN);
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
            if (cell.width() > 1) {
                Words.writeByte(strand, cell, index, (byte) ValueType.toLong(value));
            } else {
                Accesses.record(strand, cell, Mode.PLAIN, cell.type().convert(value));
            }
        }
    }

    public static void created(@Nullable Object object) {
        if (object != null) {
            Heap.created(Strand.current(), object);
        }
    }

    /** At the end of a constructor of a class with final fields. */
    public static void frozen(Object object) {
        Strand strand = Strand.current();
        if (!strand.takesNoSteps()) {
            strand.tell(Operation.FREEZE, Heap.shadow(strand, object).origin.name(), null);
        }
    }

    public static void initialize(int classId) {
        Strand strand = Strand.current();
        Statics.initialize(strand, strand.program().classes().get(classId));
    }

    public static void monitorEnter(Object object) {
        Monitors.of(Objects.requireNonNull(object, "synchronized on null"))
                .mutex()
                .lock();
    }

    /** Does not throw once the run is over: javac's handler for a synchronized block would call it for ever. */
    public static void monitorExit(Object object) {
        if (!Strand.isAbandoned()) {
            Monitors.of(object).mutex().unlock();
        }
    }

    /** Takes what it returned on the loop's previous turn. The last locals are {@code counters} of a bounded spin. */
    public static Object loopHead(@Nullable Object previous, @Nullable Object[] liveLocals, int counters, long loop) {
        Strand strand = Strand.current();
        strand.countLoopTurn();
        return Loops.atHead(strand, previous, liveLocals, counters, loop);
    }

    /** After a jump on such a counter. */
    public static void gate(@Nullable Object loopMark, int code) {
        if (loopMark != null) {
            Loops.atGate(Strand.current(), loopMark, code);
        }
    }

    /** Makes the values of a counter beyond a bound look alike to {@link #loopHead}. */
    public static Object[] capCounter(Object[] liveLocals, int index, int floor, int ceiling) {
        liveLocals[index] = Math.max(floor, Math.min(ceiling, (Integer) liveLocals[index]));
        return liveLocals;
    }

    public static void loopTurn() {
        Strand.current().countLoopTurn();
    }

    /** At the start of a handler that could swallow an error that is the checker's and not the scenario's. */
    public static void caught(Throwable thrown) {
        Strand strand = Strand.current();
        String message = thrown instanceof LinkageError ? String.valueOf(thrown.getMessage()) : "";
        // Code may try for an optional class, or for a method of a newer library, and do without.
        boolean isReallyMissing = thrown instanceof NoClassDefFoundError
                ? strand.program().lacks(message)
                : (thrown instanceof NoSuchMethodError || thrown instanceof NoSuchFieldError)
                        && !message.contains("latchwork");
        if (!isReallyMissing) {
            strand.refuseIfOurs(thrown);
        }
    }

    /** Makes the search begin again with the JDK's own code for this class, in place of its stand-in. */
    public static void needsRealClass(String name) {
        Strand.current().require(new Fact(Fact.Kind.REAL_CLASS, name));
    }

    /** Makes the search begin again, unless it already has this feature of a substitute. */
    public static void askFor(String feature) {
        Strand.current().require(new Fact(Fact.Kind.FEATURE, feature));
    }

    /**
     * Like {@link #askFor}, for a feature that changes nothing before its first use. If no other thread can have done
     * without it meanwhile, just this run has it from here on, and the search need not begin again.
     */
    public static void askForFromNowOn(String feature) {
        Strand strand = Strand.current();
        if (isAskedFor(feature)) {
            return;
        }
        if (strand.isOnlyThread && !strand.run.memos().featuresLookedAt.contains(feature)) {
            strand.run.ownFeatures().add(feature);
        } else {
            askFor(feature);
        }
    }

    public static Set<String> featuresAskedFor() {
        Run run = Strand.current().run;
        Set<String> features = new HashSet<>(Fact.subjects(run.setup().facts, Fact.Kind.FEATURE));
        features.addAll(run.ownFeatures());
        return features;
    }

    /** Returns the JVM's system properties as they were when the search began. */
    public static Map<String, String> systemProperties() {
        return Strand.current().run.setup().manner.systemProperties();
    }

    public static boolean isAskedFor(String feature) {
        Strand strand = Strand.current();
        if (strand.initializer != null) {
            strand.run.memos().featuresLookedAt.add(feature);
        }
        return strand.knows(new Fact(Fact.Kind.FEATURE, feature))
                || strand.run.ownFeatures().contains(feature);
    }

    @SuppressWarnings("DoNotCallSuggester") // only rewritten code calls it
    public static void unsupported(String what) {
        throw Strand.current().unsupported(what);
    }

    /** What an initializer that touches shared state computes can differ between executions, so it takes steps. */
    private static boolean isConstant(CheckedField field, Cell cell) {
        return field.isFinal() && cell.origin.initializer() != null;
    }

    private static CheckedField field(Strand strand, int id) {
        return strand.program().fields().get(id);
    }
}
