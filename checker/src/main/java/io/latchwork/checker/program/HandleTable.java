package io.latchwork.checker.program;

import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The {@link VarHandle}s that checked code has made. They serve only as tokens, and are made once, not per execution. */
public final class HandleTable {
    /** Makes the real handle, and so throws what the JDK would. */
    @FunctionalInterface
    public interface Maker<E extends Exception> {
        VarHandle make() throws E;
    }

    /** The target of a handle that sees the bytes of an array or a buffer as wider numbers. */
    public record ByteView(ByteOrder order) {}

    private final Map<List<?>, VarHandle> made = new ConcurrentHashMap<>();
    private final Map<VarHandle, Object> targets = new ConcurrentHashMap<>();
    private final Program program;

    public HandleTable(Program program) {
        this.program = program;
    }

    /** {@code request} is everything on which making it depends. */
    public <E extends Exception> VarHandle forField(Class<?> owner, String name, List<?> request, Maker<E> maker)
            throws E {
        VarHandle handle = made.get(request);
        if (handle == null) {
            handle = maker.make();
            CheckedField field = program.field(owner, name);
            if (field != null) {
                targets.put(handle, field);
            }
            VarHandle first = made.putIfAbsent(request, handle);
            return first != null ? first : handle;
        }
        return handle;
    }

    public VarHandle forElements(Class<?> arrayType, Maker<RuntimeException> maker) {
        VarHandle handle = made.computeIfAbsent(List.of(arrayType), key -> maker.make());
        targets.put(handle, arrayType);
        return handle;
    }

    /** {@code viewed} is the class of byte arrays or of byte buffers. */
    public VarHandle forBytes(Class<?> viewed, Class<?> arrayType, ByteOrder order, Maker<RuntimeException> maker) {
        VarHandle handle = made.computeIfAbsent(List.of(viewed, arrayType, order), key -> maker.make());
        targets.put(handle, new ByteView(order));
        return handle;
    }

    /** The handle for the same variable that does, or does not, insist on exact types. */
    public VarHandle withExactness(VarHandle handle, boolean exact) {
        if (handle.hasInvokeExactBehavior() == exact) {
            return handle;
        }
        return made.computeIfAbsent(List.of(handle, exact), key -> {
            VarHandle other = exact ? handle.withInvokeExactBehavior() : handle.withInvokeBehavior();
            Object target = targets.get(handle);
            if (target != null) {
                targets.put(other, target);
            }
            return other;
        });
    }

    /** A {@link CheckedField}, an array class, a {@link ByteView}, or null for a handle that the checker cannot follow. */
    public @Nullable Object target(VarHandle handle) {
        return targets.get(handle);
    }
}
