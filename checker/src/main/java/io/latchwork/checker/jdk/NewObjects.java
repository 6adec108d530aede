package io.latchwork.checker.jdk;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.CheckedClass;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.runtime.Accesses;
import io.latchwork.checker.runtime.Heap;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Strand;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The writes that fill a new object without passing a hook: those of {@code clone}, and those before {@code super()}. */
public final class NewObjects {
    private NewObjects() {}

    /** As soon as the JDK's part of an object has been constructed, which is before any other thread can have it. */
    public static void recordEarlyWrites(Object object) {
        Strand strand = Strand.current();
        for (CheckedField field : fieldsOf(strand, object)) {
            if (field.isWrittenBeforeSuper()) {
                Hooks.writeField(object, field.get(object), field.id());
            }
        }
    }

    /** Before {@code clone}. Returns the values of the fields, which may have changed again by the time of the call. */
    public static @Nullable Object[] readOriginal(Object original) {
        if (original.getClass().isArray()) {
            LentArrays.read(null, original, 0, Integer.MAX_VALUE);
            return new Object[0];
        }
        RealObjects.use(original, false);
        List<CheckedField> fields = fieldsOf(Strand.current(), original);
        @Nullable Object[] values = new Object[fields.size()];
        for (int i = 0; i < values.length; i++) {
            Hooks.readField(original, fields.get(i).id());
            values[i] = fields.get(i).get(original);
        }
        return values;
    }

    /** After {@code clone}, whose writes are plain even to a volatile field. */
    public static void writeCopy(Object copy, @Nullable Object[] values) {
        if (copy.getClass().isArray()) {
            LentArrays.made(copy, null, null);
            return;
        }
        Hooks.created(copy);
        RealObjects.constructed(copy);
        Strand strand = Strand.current();
        List<CheckedField> fields = fieldsOf(strand, copy);
        for (int i = 0; i < values.length; i++) {
            Accesses.write(strand, Heap.field(strand, copy, fields.get(i)), Mode.PLAIN, values[i]);
        }
        if (fields.stream().anyMatch(CheckedField::isFinal)) {
            Hooks.frozen(copy);
        }
    }

    private static List<CheckedField> fieldsOf(Strand strand, Object object) {
        CheckedClass type = strand.program().describe(object.getClass());
        return type == null ? List.of() : type.instanceFields();
    }
}
