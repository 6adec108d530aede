package io.latchwork.checker.program;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.invoke.VarHandle.AccessMode;
import java.lang.invoke.WrongMethodTypeException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One call of an access method of {@link VarHandle}. It checks and converts types as the JVM would for that call. */
public final class HandleSite {
    /** A conversion for each argument and for the result, or null where the boxed value will do as it is. */
    private static final class Conversions {
        final @Nullable MethodHandle[] ofArguments;
        final @Nullable MethodHandle ofResult;

        Conversions(MethodType given, MethodType taken) {
            var unused = MethodHandles.empty(taken).asType(given); // throws if the types can never fit
            ofArguments = new MethodHandle[given.parameterCount()];
            for (int i = 0; i < ofArguments.length; i++) {
                ofArguments[i] = conversion(given.parameterType(i), taken.parameterType(i));
            }
            ofResult = given.returnType().isPrimitive() ? conversion(taken.returnType(), given.returnType()) : null;
        }
    }

    private record Checked(VarHandle handle, Conversions conversions) {}

    private static final MethodType BOXED = MethodType.genericMethodType(1);

    private final AccessMode mode;
    private final String descriptor;
    private final ClassLoader loader;
    private final Map<MethodType, Conversions> byHandleType = new ConcurrentHashMap<>();
    private volatile @Nullable MethodType given;
    private volatile @Nullable Checked recent;

    public HandleSite(AccessMode mode, String descriptor, ClassLoader loader) {
        this.mode = mode;
        this.descriptor = descriptor;
        this.loader = loader;
    }

    /** Converts them in place, or throws what the real handle would. */
    public void convertArguments(VarHandle handle, @Nullable Object[] arguments) throws Throwable {
        @Nullable MethodHandle[] conversions = conversionsFor(handle).ofArguments;
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = apply(conversions[i], arguments[i]);
        }
        if (arguments.length > 2
                && arguments[0] instanceof Object[] array
                && arguments[1] instanceof Integer index
                && index >= 0
                && index < array.length) {
            Object stored = arguments[arguments.length - 1];
            if (stored != null && !array.getClass().getComponentType().isInstance(stored)) {
                throw new ArrayStoreException(stored.getClass().getName());
            }
        }
    }

    public @Nullable Object convertResult(VarHandle handle, @Nullable Object result) throws Throwable {
        return apply(conversionsFor(handle).ofResult, result);
    }

    private Conversions conversionsFor(VarHandle handle) {
        Checked last = recent;
        if (last != null && last.handle == handle) {
            return last.conversions;
        }
        MethodType type = given();
        MethodType taken = handle.accessModeType(mode);
        if (handle.hasInvokeExactBehavior() && !taken.equals(type)) {
            throw new WrongMethodTypeException("the exact handle takes " + taken + " and was called as " + type);
        }
        if (!handle.isAccessModeSupported(mode)) {
            throw new UnsupportedOperationException(mode.methodName() + " on this variable of type "
                    + handle.varType().getName());
        }
        Conversions conversions = byHandleType.computeIfAbsent(taken, key -> new Conversions(type, key));
        recent = new Checked(handle, conversions);
        return conversions;
    }

    private MethodType given() {
        MethodType type = given;
        if (type == null) {
            type = MethodType.fromMethodDescriptorString(descriptor, loader);
            given = type;
        }
        return type;
    }

    private static @Nullable MethodHandle conversion(Class<?> from, Class<?> to) {
        if (to == void.class || to.isAssignableFrom(from) || to == Object.class) {
            return null;
        }
        MethodHandle conversion = from == void.class
                ? MethodHandles.empty(MethodType.methodType(to, Object.class))
                : MethodHandles.identity(to).asType(MethodType.methodType(to, from));
        return conversion.asType(BOXED);
    }

    private static @Nullable Object apply(@Nullable MethodHandle conversion, @Nullable Object value) throws Throwable {
        return conversion == null ? value : (Object) conversion.invokeExact(value);
    }
}
