package io.latchwork.checker.runtime;

import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.step.Bits;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** The shadows of the objects that one run has made or touched. */
final class Shadows {
    private final IdentityHashMap<Object, Shadow> shadows = new IdentityHashMap<>(128);
    private final LastingNames lastingNames;
    private final Words words;
    private final Memos memos;
    private @Nullable Shadow recent;

    Shadows(LastingNames lastingNames, Words words, Memos memos) {
        this.memos = memos;
        this.words = words;
        this.lastingNames = lastingNames;
    }

    /** Returns false, and changes nothing, if the object is known already. */
    boolean add(Object object, Origin origin) {
        if (memos.shadowOf(object) != null) {
            return false;
        }
        Shadow shadow = new Shadow(object, origin);
        Shadow known = shadows.put(object, shadow);
        if (known != null) {
            shadows.put(object, known);
        } else {
            memos.made(shadow);
        }
        recent = known != null ? known : shadow;
        return known == null;
    }

    /** An object that is met for the first time gets a name made from {@code seed}. */
    Shadow of(Object object, long seed) {
        Shadow shadow = recent;
        if (shadow == null || shadow.object != object) {
            shadow = shadows.get(object);
            shadow = shadow != null ? shadow : memos.shadowOf(object);
            if (shadow == null) {
                int hash = Values.stableHash(object);
                long name = lastingNames.nameOf(object, Bits.mix(seed, hash));
                shadow = new Shadow(
                        object,
                        new Origin(name, Origin.NOBODY, 0, null, hash & Integer.MAX_VALUE, false, memos.recording));
                memos.made(shadow);
                shadows.put(object, shadow);
            }
            recent = shadow;
        }
        return shadow;
    }

    long bits(ValueType type, @Nullable Object value, long seed) {
        if (type != ValueType.REFERENCE) {
            return Bits.of(type, value);
        }
        if (value == null) {
            return 0;
        }
        return value instanceof Named named
                ? named.nameInSteps()
                : of(value, seed).origin.name();
    }

    Cell field(Shadow shadow, CheckedField field) {
        Cell cell = shadow.field(field);
        if (cell != null) {
            return cell;
        }
        cell = shadow.add(Cell.ofField(shadow.object, field, shadow.origin));
        return shadow.origin.blank() ? cell : filled(cell, field.get(shadow.object));
    }

    Cell element(Shadow shadow, int index) {
        Cell cell = shadow.element(index);
        if (cell != null) {
            return cell;
        }
        cell = shadow.object instanceof byte[] bytes ? words.covering(bytes, index, shadow.origin) : null;
        cell = cell != null ? cell : Cell.ofElement(shadow.object, index, shadow.origin);
        return shadow.add(filled(cell, cell.realValue()));
    }

    /** Gives a new cell its initial value. */
    Cell filled(Cell cell, @Nullable Object value) {
        cell.set(value, bits(cell.type(), value, cell.key()));
        return cell;
    }
}
