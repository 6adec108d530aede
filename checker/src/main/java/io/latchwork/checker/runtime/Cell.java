package io.latchwork.checker.runtime;

import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.Names;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.step.Bits;
import io.latchwork.checker.step.Variable;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A variable in one run of the Java: a field, an array element, or a piece of state that the checker models. */
public final class Cell implements Variable.Source {
    /** All of a cell that lasts from one run to the next. */
    record Saved(@Nullable Object value, long bits, boolean constant) {}

    private static final String ELEMENT = "[]";

    private final @Nullable Object holder;
    private final @Nullable CheckedField field;
    private final int index;
    private final String name;
    private final ValueType type;
    private final Variable.Role role;
    private final long key;
    final Origin origin;

    /** The value that is last in modification order. */
    private @Nullable Object latest;

    private long latestBits;

    /** Other objects that an atomic read may still see here, each followed by its name. */
    private @Nullable List<@Nullable Object> candidates;

    private @Nullable Boolean racy;

    /** Whether a step of this run has used it. */
    boolean stepped;

    /** Whether a step of this run has written it. */
    boolean changed;

    /** Whether atomic accesses may have left another value than the latest in the real variable. */
    boolean realValueMayDiffer;

    /** A final field that was set before any other thread could see its object. Reading it needs no step. */
    boolean constant;

    /** The lineage of the thread that set it, if it is a final field. */
    long finalWriter = Origin.NOBODY;

    /** The stretch between two requests of a thread in which it last had a plain step. */
    long lastStretch;

    private Cell(
            @Nullable Object holder,
            @Nullable CheckedField field,
            int index,
            String name,
            ValueType type,
            Variable.Role role,
            Origin origin) {
        this.holder = holder;
        this.field = field;
        this.index = index;
        this.name = name;
        this.type = type;
        this.role = role;
        this.origin = origin;
        this.key = Bits.mix(origin.name(), field != null ? ~field.id() : index >= 0 ? index : Bits.hash(name));
        this.latest = type.zero();
    }

    /** It begins as zero, false or null. */
    static Cell modelling(Object holder, String name, ValueType type, Variable.Role role, Origin origin) {
        return new Cell(holder, null, -1, name, type, role, origin);
    }

    static Cell ofField(@Nullable Object holder, CheckedField field, Origin origin) {
        Variable.Role role = field.isFinal() ? Variable.Role.FINAL_FIELD : Variable.Role.ORDINARY;
        return new Cell(holder, field, -1, field.name(), field.type(), role, origin);
    }

    static Cell ofElement(Object array, int index, Origin origin) {
        return new Cell(array, null, index, ELEMENT, ValueType.ofElements(array), Variable.Role.ORDINARY, origin);
    }

    /** Two, four or eight bytes from this index on, as one little-endian number. */
    static Cell ofWord(byte[] array, int index, int width, Origin origin) {
        ValueType type =
                width == Long.BYTES ? ValueType.LONG : width == Integer.BYTES ? ValueType.INT : ValueType.SHORT;
        return new Cell(array, null, index, ELEMENT, type, Variable.Role.ORDINARY, origin);
    }

    /** How many elements of its array it stands for. */
    public int width() {
        return holder instanceof byte[] && index >= 0 ? type.bytes() : 1;
    }

    /** What its array really holds now. */
    @Nullable
    Object realValue() {
        Object array = Objects.requireNonNull(holder);
        return width() == 1 ? realElement(array, index) : type.convert(Words.get((byte[]) array, index, width()));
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
    @Override
    public int index() {
        return index;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public ValueType type() {
        return type;
    }

    @Override
    public Variable.Role role() {
        return role;
    }

    @Override
    public long key() {
        return key;
    }

    @Override
    public long holderName() {
        return origin.name();
    }

    @Override
    public long creator() {
        return origin.creator();
    }

    @Override
    public int serial() {
        return origin.serial();
    }

    @Override
    public long latestBits() {
        return latestBits;
    }

    public @Nullable Object latestValue() {
        return latest;
    }

    /** Whether it is a variable of the checked code, rather than state that the checker models. */
    public boolean isVariable() {
        return field != null || index >= 0;
    }

    /** Whether it models a number that the user knows of, such as a latch's count. */
    public boolean holdsCount() {
        return !isVariable() && (type == ValueType.INT || type == ValueType.LONG);
    }

    /** A name that all its like have in common, such as {@code Node.next}, {@code long[]} or {@code Object.monitor}. */
    @Override
    public String kind() {
        if (field != null) {
            return field.shortName();
        }
        String owner = holder instanceof ThreadFacts
                ? "Thread"
                : Names.simple(Objects.requireNonNull(holder).getClass().getTypeName());
        return index >= 0 ? owner : owner + "." + name;
    }

    @Override
    public String family() {
        return index >= 0 ? kind() + "@" + origin.hash() : kind();
    }

    /** Whether plain accesses have been seen to race in its {@link #family}, and that is tolerated. */
    boolean isRacy(Setup setup) {
        if (racy == null) {
            racy = setup.racy.contains(family());
        }
        return racy;
    }

    /** The value that has these bits, which must be those of a write that can still be seen here. */
    public @Nullable Object decode(long bits) {
        if (bits == latestBits) {
            return latest;
        }
        if (type != ValueType.REFERENCE) {
            return Bits.box(type, bits);
        }
        for (int i = 0; bits != 0 && candidates != null && i < candidates.size(); i += 2) {
            if (candidates.get(i + 1) instanceof Long candidate && candidate == bits) {
                return candidates.get(i);
            }
        }
        return null;
    }

    Saved save() {
        return new Saved(latest, latestBits, constant);
    }

    /** Makes it as it was, and as if no step had used it. */
    void putBack(Saved saved) {
        show(saved.value);
        set(saved.value, saved.bits);
        constant = saved.constant;
        candidates = null;
        stepped = false;
        changed = false;
        realValueMayDiffer = false;
        finalWriter = Origin.NOBODY;
        lastStretch = 0;
    }

    void set(@Nullable Object value, long bits) {
        latest = value;
        latestBits = bits;
    }

    /** Says that an atomic write may put this value here, and so make the present one an old one. */
    void mayBecome(@Nullable Object value, long bits) {
        if (type == ValueType.REFERENCE) {
            candidates = candidates == null ? new ArrayList<>() : candidates;
            Collections.addAll(candidates, latest, latestBits, value, bits);
        }
    }

    /** Puts a value in the real variable, from which the instruction that follows a hook takes it. */
    void show(@Nullable Object value) {
        if (holder != null && field != null) {
            field.set(holder, value);
        } else if (holder instanceof byte[] bytes && width() > 1) {
            Words.set(bytes, index, width(), ValueType.toLong(value));
        } else if (holder != null && index >= 0) {
            Array.set(holder, index, value);
        }
    }
}
