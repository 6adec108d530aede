package io.latchwork.checker.runtime;

import io.latchwork.checker.program.CheckedField;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the cells of objects, and gives each new object its name. */
public final class Heap {
    private static final Set<Class<?>> WITHOUT_FIELDS = Set.of(Object.class, Number.class, Record.class);

    /** Whether all the fields of an instance are those of checked classes. */
    private static final ClassValue<Boolean> IS_BLANK = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return WITHOUT_FIELDS.contains(type)
                    || (Strand.current().program().describe(type) != null && get(type.getSuperclass()));
        }
    };

    private Heap() {}

    /** The cell of a field; {@code holder} is null for a static one, whose class is then initialized. */
    public static Cell field(Strand strand, @Nullable Object holder, CheckedField field) {
        return holder == null
                ? Statics.cell(strand, field)
                : strand.run.shadows().field(shadow(strand, holder), field);
    }

    public static Cell element(Strand strand, Object array, int index) {
        return strand.run.shadows().element(shadow(strand, array), index);
    }

    /** An identity hash code that is the same in every execution, as a hash table's layout must be. */
    public static int identityHash(Object object) {
        if (object instanceof Class<?> type) {
            return type.getName().hashCode();
        }
        Strand.current().run.setup().usedRandomness = true;
        return object instanceof Enum<?> constant
                ? constant.name().hashCode()
                : shadow(Strand.current(), object).origin.hash();
    }

    /** Counts the object as made by this thread, and returns true, unless the run has met it before. */
    static boolean created(Strand strand, Object object) {
        Class<?> type = object.getClass();
        if (strand.run.trace() != null) {
            strand.run.trace().created(object);
        }
        return strand.run.shadows().add(object, strand.nextOrigin(IS_BLANK.get(type) ? type : null));
    }

    static Shadow shadow(Strand strand, Object object) {
        return strand.run.shadows().of(object, strand.nextSeed());
    }
}
