package io.latchwork.checker.jdk;

import io.latchwork.checker.program.Names;
import io.latchwork.checker.program.CheckedClass;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.schedule.Heap;
import io.latchwork.checker.schedule.Hooks;
import io.latchwork.checker.schedule.Strand;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Monitors, hash codes that must be the same in every execution, and enums, whose constants are new in each. */
public final class ObjectCalls {
    private static final ClassValue<Boolean> HASHES_BY_IDENTITY = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            try {
                Class<?> declarer = type.getMethod("hashCode").getDeclaringClass();
                return declarer == Object.class || declarer == Enum.class;
            } catch (NoSuchMethodException e) {
                throw new LinkageError(type + " has no hashCode", e);
            }
        }
    };

    private ObjectCalls() {}

    @Replaces("java.lang.Object.wait")
    public static void await(Object monitor) throws InterruptedException {
        await(monitor, 0, 0);
    }

    @Replaces("java.lang.Object.wait")
    public static void await(Object monitor, long millis) throws InterruptedException {
        await(monitor, millis, 0);
    }

    @Replaces("java.lang.Object.wait")
    public static void await(Object monitor, long millis, int nanos) throws InterruptedException {
        Heap.monitor(Objects.requireNonNull(monitor)).await(Timeouts.zeroMeansForever(millis, nanos));
    }

    @Replaces("java.lang.Object.notify")
    public static void signal(Object monitor) {
        Heap.monitor(Objects.requireNonNull(monitor)).signal();
    }

    @Replaces("java.lang.Object.notifyAll")
    public static void signalAll(Object monitor) {
        Heap.monitor(Objects.requireNonNull(monitor)).signalAll();
    }

    @Replaces({"java.lang.Object.hashCode", "java.lang.Enum.hashCode"})
    public static int hash(Object object) {
        return HASHES_BY_IDENTITY.get(object.getClass()) ? Heap.identityHash(object) : object.hashCode();
    }

    @Replaces("java.util.Objects.hashCode")
    public static int hashOrZero(@Nullable Object object) {
        return object == null ? 0 : hash(object);
    }

    @Replaces({"java.util.Objects.hash", "java.util.Arrays.hashCode"})
    public static int hashAll(@Nullable Object @Nullable [] objects) {
        if (objects == null) {
            return 0;
        }
        int hash = 1;
        for (int i = 0; i < objects.length; i++) {
            Hooks.readElement(objects, i);
            hash = 31 * hash + hashOrZero(objects[i]);
        }
        return hash;
    }

    @Replaces("java.lang.System.identityHashCode")
    public static int identityHash(@Nullable Object object) {
        return object == null ? 0 : Heap.identityHash(object);
    }

    public static int recordHash(Object record) {
        CheckedClass type =
                Objects.requireNonNull(Strand.current().execution().program().describe(record.getClass()));
        int hash = 0;
        for (CheckedField field : type.fields()) {
            hash = field.isStatic() ? hash : 31 * hash + hashOrZero(field.get(record));
        }
        return hash;
    }

    /** A pattern switch, each of whose labels is a class or the simple or qualified name of an enum constant. */
    public static int firstMatchingCase(@Nullable Object value, int from, Object[] labels) {
        if (value == null) {
            return -1;
        }
        for (int i = from; i < labels.length; i++) {
            boolean named = value instanceof Enum<?> constant && (labels[i].equals(constant.name())
                || labels[i].equals(Names.original(constant.getDeclaringClass().getName()) + "." + constant.name()));
            if (named || (labels[i] instanceof Class<?> type && type.isInstance(value))) {
                return i;
            }
        }
        return labels.length;
    }

    @Replaces("java.lang.Class.getEnumConstants")
    public static Object @Nullable [] enumConstants(Class<?> type) {
        if (!type.isEnum() || Strand.current().execution().program().describe(type) == null) {
            return type.getEnumConstants();
        }
        try {
            Method values = type.getMethod("values");
            values.setAccessible(true);
            return (Object[]) values.invoke(null);
        } catch (ReflectiveOperationException e) {
            throw e instanceof InvocationTargetException && e.getCause() instanceof Error error
                    ? error
                    : new LinkageError("cannot list the constants of " + type, e);
        }
    }

    @Replaces("java.lang.Enum.valueOf")
    public static Object enumConstant(Class<?> type, String name) {
        for (Object constant : Objects.requireNonNull(enumConstants(type))) {
            if (name.equals(((Enum<?>) constant).name())) {
                return constant;
            }
        }
        throw new IllegalArgumentException("No enum constant " + type.getCanonicalName() + "." + name);
    }
}
