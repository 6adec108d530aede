package io.latchwork.checker.program;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** A field of a rewritten class. */
public final class CheckedField {
    private final int id;
    private final CheckedClass owner;
    private final String name;
    private final int modifiers;
    private final ValueType type;
    private final @Nullable Object initialValue;
    private volatile @Nullable Field reflected;
    private @Nullable String shortName;
    private boolean raceAllowed;
    private volatile boolean writtenBeforeSuper;

    /** {@code constant} is the value that a static field has before its class's initializer runs, if not zero. */
    public CheckedField(
            Program program,
            CheckedClass owner,
            String name,
            int modifiers,
            ValueType type,
            @Nullable Object constant) {
        this.owner = owner;
        this.name = name;
        this.modifiers = modifiers;
        this.type = type;
        this.initialValue = constant == null ? type.zero() : type.convert(constant);
        this.id = program.fields().add(this);
    }

    public int id() {
        return id;
    }

    public CheckedClass owner() {
        return owner;
    }

    public String name() {
        return name;
    }

    public String qualifiedName() {
        return owner.name() + "." + name;
    }

    /** Such as {@code Node.next}. */
    public String shortName() {
        if (shortName == null) {
            shortName = Names.simple(owner.name()) + "." + name;
        }
        return shortName;
    }

    public ValueType type() {
        return type;
    }

    public @Nullable Object initialValue() {
        return initialValue;
    }

    public boolean isStatic() {
        return Modifier.isStatic(modifiers);
    }

    public boolean isFinal() {
        return Modifier.isFinal(modifiers);
    }

    public boolean isVolatile() {
        return Modifier.isVolatile(modifiers);
    }

    /** Whether its plain accesses count as opaque. */
    public boolean isRaceAllowed() {
        return raceAllowed;
    }

    public void setRaceAllowed(boolean allowed) {
        raceAllowed = allowed;
    }

    /** Whether a constructor writes it before calling {@code super()}, as it does an inner object's outer one. */
    public boolean isWrittenBeforeSuper() {
        return writtenBeforeSuper;
    }

    public void setWrittenBeforeSuper() {
        writtenBeforeSuper = true;
    }

    /** Whether a user's name for a field, such as {@code hash}, {@code Text.hash} or {@code a.Text.hash}, fits. */
    public boolean answersTo(String given) {
        return ("." + qualifiedName().replace('$', '.')).endsWith("." + given.replace('$', '.'));
    }

    public @Nullable Object get(Object holder) {
        try {
            return reflected().get(holder);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot read " + qualifiedName(), e);
        }
    }

    public void set(Object holder, @Nullable Object value) {
        try {
            reflected().set(holder, value);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot write " + qualifiedName(), e);
        }
    }

    private Field reflected() throws ReflectiveOperationException {
        Field field = reflected;
        if (field == null) {
            field = owner.load().getDeclaredField(name);
            field.setAccessible(true);
            reflected = field;
        }
        return field;
    }
}
