package io.latchwork.checker.jdk;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.HandleTable;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Strand;
import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Making {@link VarHandle}s, and fences. */
public final class HandleCalls {
    private static final String LOOKUP = "java.lang.invoke.MethodHandles$Lookup.";
    private static final String BOOTSTRAPS = "java.lang.invoke.ConstantBootstraps.";
    private static final String HANDLE = "java.lang.invoke.VarHandle.";
    private static final String UNSAFE = "jdk.internal.misc.Unsafe.";

    private HandleCalls() {}

    @Replaces(LOOKUP + "ensureInitialized")
    public static Class<?> ensureInitialized(Lookup lookup, Class<?> type) throws IllegalAccessException {
        return LoaderCalls.initialized(lookup.ensureInitialized(type));
    }

    @Replaces(LOOKUP + "findVarHandle")
    public static VarHandle find(Lookup lookup, Class<?> owner, String name, Class<?> type)
            throws ReflectiveOperationException {
        List<?> request = List.of(lookup.lookupClass(), owner, name, type, "instance");
        return table().forField(owner, name, request, () -> lookup.findVarHandle(owner, name, type));
    }

    @Replaces(LOOKUP + "findStaticVarHandle")
    public static VarHandle findStatic(Lookup lookup, Class<?> owner, String name, Class<?> type)
            throws ReflectiveOperationException {
        List<?> request = List.of(lookup.lookupClass(), owner, name, type, "static");
        return initializing(
                table().forField(owner, name, request, () -> lookup.findStaticVarHandle(owner, name, type)));
    }

    @Replaces(LOOKUP + "unreflectVarHandle")
    public static VarHandle unreflect(Lookup lookup, Field field) throws IllegalAccessException {
        List<?> request = List.of(lookup.lookupClass(), field);
        return initializing(table().forField(
                        field.getDeclaringClass(), field.getName(), request, () -> lookup.unreflectVarHandle(field)));
    }

    @Replaces(BOOTSTRAPS + "fieldVarHandle")
    public static VarHandle bootstrap(
            Lookup lookup, String name, Class<VarHandle> handle, Class<?> owner, Class<?> type) {
        List<?> request = List.of(lookup.lookupClass(), owner, name, type, "instance");
        return table().forField(
                        owner,
                        name,
                        request,
                        () -> ConstantBootstraps.fieldVarHandle(lookup, name, handle, owner, type));
    }

    @Replaces(BOOTSTRAPS + "staticFieldVarHandle")
    public static VarHandle bootstrapStatic(
            Lookup lookup, String name, Class<VarHandle> handle, Class<?> owner, Class<?> type) {
        List<?> request = List.of(lookup.lookupClass(), owner, name, type, "static");
        return initializing(table().forField(
                        owner,
                        name,
                        request,
                        () -> ConstantBootstraps.staticFieldVarHandle(lookup, name, handle, owner, type)));
    }

    @Replaces(BOOTSTRAPS + "arrayVarHandle")
    public static VarHandle bootstrapElements(Lookup lookup, String name, Class<VarHandle> handle, Class<?> arrayType) {
        return elements(arrayType);
    }

    @Replaces("java.lang.invoke.MethodHandles.arrayElementVarHandle")
    public static VarHandle elements(Class<?> arrayType) {
        return table().forElements(arrayType, () -> MethodHandles.arrayElementVarHandle(arrayType));
    }

    @Replaces("java.lang.invoke.MethodHandles.byteArrayViewVarHandle")
    public static VarHandle arrayView(Class<?> arrayType, ByteOrder order) {
        return table().forBytes(
                        byte[].class, arrayType, order, () -> MethodHandles.byteArrayViewVarHandle(arrayType, order));
    }

    @Replaces("java.lang.invoke.MethodHandles.byteBufferViewVarHandle")
    public static VarHandle bufferView(Class<?> arrayType, ByteOrder order) {
        return table().forBytes(
                        ByteBuffer.class,
                        arrayType,
                        order,
                        () -> MethodHandles.byteBufferViewVarHandle(arrayType, order));
    }

    @Replaces(HANDLE + "withInvokeExactBehavior")
    public static VarHandle exact(VarHandle handle) {
        return table().withExactness(handle, true);
    }

    @Replaces(HANDLE + "withInvokeBehavior")
    public static VarHandle inexact(VarHandle handle) {
        return table().withExactness(handle, false);
    }

    /** Before an access through the handle. */
    public static void convertArguments(VarHandle handle, @Nullable Object[] arguments, int site) throws Throwable {
        Strand.current().program().handleSites().get(site).convertArguments(handle, arguments);
    }

    public static @Nullable Object convertResult(@Nullable Object result, VarHandle handle, int site) throws Throwable {
        return Strand.current().program().handleSites().get(site).convertResult(handle, result);
    }

    @Replaces(HANDLE + "fullFence")
    public static void fullFence() {
        Strand.current().fence(Mode.VOLATILE);
    }

    @Replaces(UNSAFE + "fullFence")
    public static void fullFence(@Nullable Object unsafe) {
        fullFence();
    }

    @Replaces(HANDLE + "acquireFence")
    public static void acquireFence() {
        Strand.current().fence(Mode.ACQUIRE);
    }

    @Replaces(UNSAFE + "loadFence")
    public static void acquireFence(@Nullable Object unsafe) {
        acquireFence();
    }

    @Replaces(HANDLE + "releaseFence")
    public static void releaseFence() {
        Strand.current().fence(Mode.RELEASE);
    }

    @Replaces(UNSAFE + "storeFence")
    public static void releaseFence(@Nullable Object unsafe) {
        releaseFence();
    }

    @Replaces(HANDLE + "loadLoadFence")
    public static void loadLoadFence() {
        Strand.current().fence(Mode.LOAD_LOAD);
    }

    @Replaces(UNSAFE + "loadLoadFence")
    public static void loadLoadFence(@Nullable Object unsafe) {
        loadLoadFence();
    }

    @Replaces(HANDLE + "storeStoreFence")
    public static void storeStoreFence() {
        Strand.current().fence(Mode.STORE_STORE);
    }

    @Replaces(UNSAFE + "storeStoreFence")
    public static void storeStoreFence(@Nullable Object unsafe) {
        storeStoreFence();
    }

    /** Until JDK 22, making a handle for a static field initializes its class. Since then the first access does. */
    private static VarHandle initializing(VarHandle handle) {
        if (Runtime.version().feature() < 22
                && table().target(handle) instanceof CheckedField field
                && field.isStatic()) {
            Hooks.initialize(field.owner().id());
        }
        return handle;
    }

    private static HandleTable table() {
        return Strand.current().handles();
    }
}
