package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Location;
import io.latchwork.checker.program.CheckedClass;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.Names;
import io.latchwork.checker.program.ValueType;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A location and what it stands for: a field, an array element, or a piece of state that the checker models. */
public final class Cell extends Location {
    /** Not a name that a field can have. */
    public static final String INTERRUPT_FLAG = "interrupt flag";

    private static final String ELEMENT = "[]";

    private final @Nullable Object holder;
    private final @Nullable CheckedField field;
    private final int index;
    private final String name;
    private final ValueType type;
    final Origin origin;

    /** Written by something other than the initializer that made it. */
    boolean changed;

    @Nullable
    CheckedClass readByInitializer;

    boolean isMutex;

    /** How often it has been accessed by another thread than the last. */
    int handovers;

    @Nullable
    Strand lastUser;

    // Sets of started threads, as bits by id.
    private int users;
    private int writers;

    private @Nullable String kind;

    private Cell(
            @Nullable Object holder,
            @Nullable CheckedField field,
            int index,
            String name,
            ValueType type,
            Origin origin,
            @Nullable Object value) {
        super(value);
        this.holder = holder;
        this.field = field;
        this.index = index;
        this.name = name;
        this.type = type;
        this.origin = origin;
    }

    /** State of {@code holder} that only the checker keeps, such as a semaphore's permits. */
    public static Cell modelling(Object holder, String name, ValueType type, @Nullable Object value) {
        return modelling(holder, name, type, value, Strand.current().nextOrigin());
    }

    static Cell modelling(Object holder, String name, ValueType type, @Nullable Object value, Origin origin) {
        return new Cell(holder, null, -1, name, type, origin, value);
    }

    static Cell ofField(@Nullable Object holder, CheckedField field, Origin origin) {
        Object value = holder == null ? field.initialValue() : field.get(holder);
        return new Cell(holder, field, -1, field.name(), field.type(), origin, value);
    }

    static Cell ofElement(Object array, int index, Origin origin) {
        return new Cell(array, null, index, ELEMENT, ValueType.ofElements(array), origin, realElement(array, index));
    }

    static @Nullable Object realElement(Object array, int index) {
        if (array instanceof Object[] references) {
            return references[index];
        }
        return array instanceof int[] ints ? (Object) ints[index] : Array.get(array, index);
    }

    /** Null for a static field. */
    public @Nullable Object holder() {
        return holder;
    }

    public @Nullable CheckedField field() {
        return field;
    }

    /** Negative unless it is an array element. */
    public int index() {
        return index;
    }

    public String name() {
        return name;
    }

    public ValueType type() {
        return type;
    }

    /** Whether it is a variable of the checked code, rather than state that the checker models. */
    public boolean isVariable() {
        return field != null || index >= 0;
    }

    public boolean isInterruptFlag() {
        return name.equals(INTERRUPT_FLAG);
    }

    /** Whether it models a number that the user knows of, such as a latch's count. */
    public boolean holdsCount() {
        return !isVariable() && (type == ValueType.INT || type == ValueType.LONG);
    }

    /** Returns whether this is the access with which one started thread has used what another one wrote. */
    boolean becomesContendedBy(int thread, boolean write) {
        boolean already = isContended();
        int bit = (1 << thread) & ~1;
        users |= bit;
        writers |= write ? bit : 0;
        return !already && isContended();
    }

    private boolean isContended() {
        return writers != 0 && Integer.bitCount(users) > 1;
    }

    /** A name that all its like have in common, such as {@code Node.next}, {@code long[]} or {@code Object.monitor}. */
    public String kind() {
        if (field != null) {
            return field.shortName();
        }
        if (kind == null) {
            String owner = holder instanceof ThreadControl
                    ? "Thread"
                    : Names.simple(Objects.requireNonNull(holder).getClass().getTypeName());
            kind = index >= 0 ? owner : owner + "." + name;
        }
        return kind;
    }

    /** Puts a value in the real variable, from which the instruction that follows a hook takes it. */
    void show(@Nullable Object value) {
        if (holder != null && field != null) {
            field.set(holder, value);
        } else if (holder != null && index >= 0) {
            Array.set(holder, index, value);
        }
    }
}
