package io.latchwork.checker.jdk;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.runtime.Accesses;
import io.latchwork.checker.runtime.Heap;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Strand;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reflection. A field is reached through its cell, checked code is called as it is, and the real JDK is called through a
 * bridge. Access to a member of a checked class is never denied.
 */
public final class ReflectiveCalls {
    private static final String FIELD = "java.lang.reflect.Field.";
    private static final String ARRAY = "java.lang.reflect.Array.";

    private ReflectiveCalls() {}

    @Replaces({
        FIELD + "get",
        FIELD + "getBoolean",
        FIELD + "getByte",
        FIELD + "getChar",
        FIELD + "getShort",
        FIELD + "getInt",
        FIELD + "getLong",
        FIELD + "getFloat",
        FIELD + "getDouble"
    })
    public static @Nullable Object get(Field field, @Nullable Object holder) throws IllegalAccessException {
        CheckedField checked = checked(field, holder);
        if (checked == null) {
            if (!Modifier.isFinal(field.getModifiers())) {
                field.get(holder); // throws for all but a few
                throw unsupported(field);
            }
            Object value = field.get(holder);
            return value instanceof PrintStream console ? SystemCalls.console(console) : value;
        }
        if (checked.isStatic()) {
            return Hooks.readStatic(checked.id());
        }
        Hooks.readField(holder, checked.id());
        return checked.get(Objects.requireNonNull(holder));
    }

    @Replaces(FIELD + "set")
    @SuppressWarnings("deprecation") // the flag itself decides whether a final field can be set
    public static void set(Field field, @Nullable Object holder, @Nullable Object value) throws IllegalAccessException {
        CheckedField checked = checked(field, holder);
        if (checked == null) {
            throw unsupported(field);
        }
        if (checked.isFinal()
                && (checked.isStatic()
                        || !field.isAccessible()
                        || field.getDeclaringClass().isRecord())) {
            throw new IllegalAccessException("Can not set final field " + checked.qualifiedName());
        }
        Strand strand = Strand.current();
        Accesses.write(
                strand,
                Heap.field(strand, checked.isStatic() ? null : holder, checked),
                checked.isVolatile() ? Mode.VOLATILE : Mode.PLAIN,
                converted(value, field.getType()));
    }

    @Replaces(FIELD + "setBoolean")
    public static void set(Field field, @Nullable Object holder, boolean value) throws IllegalAccessException {
        set(field, holder, (Object) value);
    }

    @Replaces(FIELD + "setByte")
    public static void set(Field field, @Nullable Object holder, byte value) throws IllegalAccessException {
        set(field, holder, (Object) value);
    }

    @Replaces(FIELD + "setChar")
    public static void set(Field field, @Nullable Object holder, char value) throws IllegalAccessException {
        set(field, holder, (Object) value);
    }

    @Replaces(FIELD + "setShort")
    public static void set(Field field, @Nullable Object holder, short value) throws IllegalAccessException {
        set(field, holder, (Object) value);
    }

    @Replaces(FIELD + "setInt")
    public static void set(Field field, @Nullable Object holder, int value) throws IllegalAccessException {
        set(field, holder, (Object) value);
    }

    @Replaces(FIELD + "setLong")
    public static void set(Field field, @Nullable Object holder, long value) throws IllegalAccessException {
        set(field, holder, (Object) value);
    }

    @Replaces(FIELD + "setFloat")
    public static void set(Field field, @Nullable Object holder, float value) throws IllegalAccessException {
        set(field, holder, (Object) value);
    }

    @Replaces(FIELD + "setDouble")
    public static void set(Field field, @Nullable Object holder, double value) throws IllegalAccessException {
        set(field, holder, (Object) value);
    }

    @Replaces({
        ARRAY + "get",
        ARRAY + "getBoolean",
        ARRAY + "getByte",
        ARRAY + "getChar",
        ARRAY + "getShort",
        ARRAY + "getInt",
        ARRAY + "getLong",
        ARRAY + "getFloat",
        ARRAY + "getDouble"
    })
    public static @Nullable Object getElement(Object array, int index) {
        Hooks.readElement(array.getClass().isArray() ? array : null, index);
        return Array.get(array, index);
    }

    @Replaces(ARRAY + "set")
    public static void setElement(Object array, int index, @Nullable Object value) {
        Array.get(array, index); // throws for what is no array, or no index of it
        Hooks.writeElement(array, index, converted(value, array.getClass().getComponentType()));
        Array.set(array, index, value);
    }

    @Replaces(ARRAY + "setBoolean")
    public static void setElement(Object array, int index, boolean value) {
        setElement(array, index, (Object) value);
    }

    @Replaces(ARRAY + "setByte")
    public static void setElement(Object array, int index, byte value) {
        setElement(array, index, (Object) value);
    }

    @Replaces(ARRAY + "setChar")
    public static void setElement(Object array, int index, char value) {
        setElement(array, index, (Object) value);
    }

    @Replaces(ARRAY + "setShort")
    public static void setElement(Object array, int index, short value) {
        setElement(array, index, (Object) value);
    }

    @Replaces(ARRAY + "setInt")
    public static void setElement(Object array, int index, int value) {
        setElement(array, index, (Object) value);
    }

    @Replaces(ARRAY + "setLong")
    public static void setElement(Object array, int index, long value) {
        setElement(array, index, (Object) value);
    }

    @Replaces(ARRAY + "setFloat")
    public static void setElement(Object array, int index, float value) {
        setElement(array, index, (Object) value);
    }

    @Replaces(ARRAY + "setDouble")
    public static void setElement(Object array, int index, double value) {
        setElement(array, index, (Object) value);
    }

    @Replaces("java.lang.reflect.Method.invoke")
    public static @Nullable Object invoke(
            Method method, @Nullable Object receiver, @Nullable Object @Nullable [] arguments)
            throws ReflectiveOperationException {
        List<@Nullable Object> all = read(arguments);
        try {
            if (!RealObjects.isJdk(method.getDeclaringClass())) {
                method.setAccessible(true);
                return method.invoke(receiver, all.toArray());
            }
            if (!Modifier.isStatic(method.getModifiers())) {
                all.add(0, Objects.requireNonNull(receiver));
            }
            return bridgeTo(method).invoke(null, all.toArray());
        } catch (InvocationTargetException e) {
            Hooks.caught(e.getTargetException());
            throw e;
        }
    }

    @Replaces("java.lang.reflect.Constructor.newInstance")
    public static Object construct(Constructor<?> constructor, @Nullable Object @Nullable [] arguments)
            throws ReflectiveOperationException {
        try {
            if (RealObjects.isJdk(constructor.getDeclaringClass())) {
                return bridgeTo(constructor).invoke(null, read(arguments).toArray());
            }
            constructor.setAccessible(true);
            return constructor.newInstance(read(arguments).toArray());
        } catch (InvocationTargetException e) {
            Hooks.caught(e.getTargetException());
            throw e;
        }
    }

    @Replaces("java.lang.Class.newInstance")
    public static Object construct(Class<?> type) throws Throwable {
        try {
            return construct(type.getDeclaredConstructor(), null);
        } catch (NoSuchMethodException e) {
            throw new InstantiationException(type.getName()).initCause(e);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    @Replaces("java.lang.Class.getDeclaredMethods")
    public static Method[] declaredMethods(Class<?> type) {
        return asCompiled(type.getDeclaredMethods());
    }

    @Replaces("java.lang.Class.getMethods")
    public static Method[] methods(Class<?> type) {
        return asCompiled(type.getMethods());
    }

    static Method bridgeTo(Executable target) throws ReflectiveOperationException {
        Class<?> owner = target.getDeclaringClass();
        if (!Modifier.isPublic(target.getModifiers() & owner.getModifiers())
                || !owner.getModule().isExported(owner.getPackageName())) {
            throw new IllegalAccessException("the JDK does not export " + target);
        }
        return Strand.current().program().bridgeTo(target);
    }

    /** Without what the checker has added, and in an order that is the same on every JVM. */
    private static Method[] asCompiled(Method[] methods) {
        Method[] compiled = Arrays.stream(methods)
                .filter(method -> !method.isSynthetic() || !method.getName().matches("latchwork\\$.*|hashCode"))
                .sorted(Comparator.comparing(Method::toString))
                .toArray(Method[]::new);
        LentArrays.made(compiled, null, null);
        return compiled;
    }

    private static @Nullable CheckedField checked(Field field, @Nullable Object holder) {
        if (!Modifier.isStatic(field.getModifiers())
                && !field.getDeclaringClass().isInstance(Objects.requireNonNull(holder))) {
            throw new IllegalArgumentException("the object has no field " + field);
        }
        return Strand.current().program().field(field.getDeclaringClass(), field.getName());
    }

    /** Widens it as reflection does, or throws {@link IllegalArgumentException}. */
    private static @Nullable Object converted(@Nullable Object value, Class<?> type) {
        Object variable = Array.newInstance(type, 1);
        Array.set(variable, 0, value);
        return Array.get(variable, 0);
    }

    private static List<@Nullable Object> read(@Nullable Object @Nullable [] arguments) {
        LentArrays.read(null, arguments, 0, Integer.MAX_VALUE);
        return arguments == null ? new ArrayList<>() : new ArrayList<>(Arrays.asList(arguments));
    }

    private static Error unsupported(Field field) {
        return Strand.current().unsupported("reflection on the field " + field);
    }
}
