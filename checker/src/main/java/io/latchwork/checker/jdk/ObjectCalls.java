package io.latchwork.checker.jdk;

import io.latchwork.checker.program.Names;
import io.latchwork.checker.runtime.Heap;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Monitors;
import io.latchwork.checker.runtime.Strand;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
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
        Monitors.of(Objects.requireNonNull(monitor)).waitForNotify(Timeouts.zeroMeansForever(millis, nanos));
    }

    @Replaces("java.lang.Object.notify")
    public static void signal(Object monitor) {
        Monitors.of(Objects.requireNonNull(monitor)).signal();
    }

    @Replaces("java.lang.Object.notifyAll")
    public static void signalAll(Object monitor) {
        Monitors.of(Objects.requireNonNull(monitor)).signalAll();
    }

    @Replaces({
        "java.lang.Object.hashCode",
        "java.lang.Enum.hashCode",
        "java.util.Optional.hashCode",
        "java.util.List.hashCode"
    })
    public static int hash(Object object) {
        if (HASHES_BY_IDENTITY.get(object.getClass())) {
            return identityHash(object);
        }
        if (object instanceof Optional<?> optional) {
            return hashOrZero(optional.orElse(null));
        }
        if (object instanceof Buffer buffer) {
            Buffers.readRemaining(buffer);
        }
        if (Texts.isRealList(object)) {
            int hash = 1;
            for (Object item : (List<?>) object) {
                hash = 31 * hash + hashOrZero(item);
            }
            return hash;
        }
        return object.hashCode();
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
        if (object instanceof Class<?> type) {
            return Texts.className(type).hashCode();
        }
        return object == null ? 0 : Heap.identityHash(object);
    }

    @Replaces("java.util.Objects.deepEquals")
    public static boolean deepEquals(@Nullable Object a, @Nullable Object b) {
        if (a == b || a == null || b == null) {
            return a == b;
        }
        if (a instanceof Object[] left && b instanceof Object[] right) {
            boolean equal = left.length == right.length;
            for (int i = 0; equal && i < left.length; i++) {
                Hooks.readElement(left, i);
                Hooks.readElement(right, i);
                equal = deepEquals(left[i], right[i]);
            }
            return equal;
        }
        if (a.getClass().isArray() && a.getClass().isInstance(b)) {
            LentArrays.read(null, a, 0, Integer.MAX_VALUE);
            LentArrays.read(null, b, 0, Integer.MAX_VALUE);
        }
        return Objects.deepEquals(a, b);
    }

    /** A pattern switch, each of whose labels is a class or the simple or qualified name of an enum constant. */
    public static int firstMatchingCase(@Nullable Object value, int from, Object[] labels) {
        if (value == null) {
            return -1;
        }
        for (int i = from; i < labels.length; i++) {
            boolean named = value instanceof Enum<?> constant
                    && (labels[i].equals(constant.name())
                            || labels[i].equals(
                                    Names.original(constant.getDeclaringClass().getName()) + "." + constant.name()));
            if (named || (labels[i] instanceof Class<?> type && type.isInstance(value))) {
                return i;
            }
        }
        return labels.length;
    }

    @Replaces("java.lang.Class.getEnumConstants")
    public static Object @Nullable [] enumConstants(Class<?> type) {
        if (!type.isEnum() || Strand.current().program().describe(type) == null) {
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
