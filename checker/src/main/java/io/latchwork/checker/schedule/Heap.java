package io.latchwork.checker.schedule;

import io.latchwork.checker.program.CheckedField;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** The shadows of the objects that one execution has made or touched. */
public final class Heap {
    private final IdentityHashMap<Object, Shadow> shadows = new IdentityHashMap<>(64);
    private @Nullable Shadow recent;

    Heap() {}

    /** The cell of a field; {@code holder} is null for a static one, whose class is then initialized. */
    public static Cell field(Strand strand, @Nullable Object holder, CheckedField field) {
        return holder == null
                ? strand.execution.statics.cell(strand, field)
                : strand.execution.heap.of(holder).field(field);
    }

    public static Cell element(Strand strand, Object array, int index) {
        return strand.execution.heap.of(array).element(index);
    }

    public static WaitSet monitor(Object object) {
        return Strand.current().execution.heap.of(object).monitor();
    }

    /** An identity hash code that is the same in every execution, as a hash table's layout must be. */
    public static int identityHash(Object object) {
        if (object instanceof Class<?> type) {
            return type.getName().hashCode();
        }
        if (object instanceof Enum<?> constant) {
            return constant.name().hashCode();
        }
        Strand strand = Strand.current();
        Shadow shadow = strand.execution.heap.of(object);
        if (shadow.origin.equals(Origin.UNKNOWN)) {
            shadow.origin = new Origin(null, 0, null, strand.nextIdentity());
        }
        return (int) (shadow.origin.identity() >>> 33);
    }

    void created(Strand strand, Object object) {
        if (!shadows.containsKey(object)) {
            recent = new Shadow(object, strand.nextOrigin());
            shadows.put(object, recent);
        }
    }

    Shadow of(Object object) {
        Shadow shadow = recent;
        if (shadow == null || shadow.object != object) {
            shadow = shadows.get(object);
            if (shadow == null) {
                shadow = new Shadow(object, Origin.UNKNOWN);
                shadows.put(object, shadow);
            }
            recent = shadow;
        }
        return shadow;
    }
}
