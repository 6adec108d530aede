package io.latchwork.checker.jdk;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/** Making method handles. One for checked code is the real thing. Any other gets a target that passes the hooks. */
public final class MethodHandleCalls {
    private static final String LOOKUP = "java.lang.invoke.MethodHandles$Lookup.";
    private static final MethodHandle GET =
            reflective("get", MethodType.methodType(Object.class, Field.class, Object.class));
    private static final MethodHandle SET =
            reflective("set", MethodType.methodType(void.class, Field.class, Object.class, Object.class));

    private MethodHandleCalls() {}

    @Replaces(LOOKUP + "findStatic")
    public static MethodHandle findStatic(Lookup lookup, Class<?> owner, String name, MethodType type)
            throws ReflectiveOperationException {
        return watched(lookup.findStatic(owner, name, type));
    }

    @Replaces(LOOKUP + "findVirtual")
    public static MethodHandle findVirtual(Lookup lookup, Class<?> owner, String name, MethodType type)
            throws ReflectiveOperationException {
        return watched(lookup.findVirtual(owner, name, type));
    }

    @Replaces(LOOKUP + "findConstructor")
    public static MethodHandle findConstructor(Lookup lookup, Class<?> owner, MethodType type)
            throws ReflectiveOperationException {
        return watched(lookup.findConstructor(owner, type));
    }

    @Replaces(LOOKUP + "findGetter")
    public static MethodHandle findGetter(Lookup lookup, Class<?> owner, String name, Class<?> type)
            throws ReflectiveOperationException {
        return watched(lookup.findGetter(owner, name, type));
    }

    @Replaces(LOOKUP + "findSetter")
    public static MethodHandle findSetter(Lookup lookup, Class<?> owner, String name, Class<?> type)
            throws ReflectiveOperationException {
        return watched(lookup.findSetter(owner, name, type));
    }

    @Replaces(LOOKUP + "findStaticGetter")
    public static MethodHandle findStaticGetter(Lookup lookup, Class<?> owner, String name, Class<?> type)
            throws ReflectiveOperationException {
        return watched(lookup.findStaticGetter(owner, name, type));
    }

    @Replaces(LOOKUP + "findStaticSetter")
    public static MethodHandle findStaticSetter(Lookup lookup, Class<?> owner, String name, Class<?> type)
            throws ReflectiveOperationException {
        return watched(lookup.findStaticSetter(owner, name, type));
    }

    @Replaces(LOOKUP + "unreflect")
    public static MethodHandle unreflect(Lookup lookup, Method method) throws ReflectiveOperationException {
        return watched(lookup.unreflect(method), method);
    }

    @Replaces(LOOKUP + "unreflectConstructor")
    public static MethodHandle unreflect(Lookup lookup, Constructor<?> constructor)
            throws ReflectiveOperationException {
        return watched(lookup.unreflectConstructor(constructor), constructor);
    }

    @Replaces(LOOKUP + "unreflectGetter")
    public static MethodHandle unreflectGetter(Lookup lookup, Field field) throws ReflectiveOperationException {
        return watched(lookup.unreflectGetter(field), field);
    }

    @Replaces(LOOKUP + "unreflectSetter")
    public static MethodHandle unreflectSetter(Lookup lookup, Field field) throws ReflectiveOperationException {
        return watched(lookup.unreflectSetter(field), field);
    }

    @Replaces("java.lang.invoke.MethodHandles.arrayElementGetter")
    public static MethodHandle elementGetter(Class<?> arrayType) {
        return reflective("getElement", MethodType.methodType(Object.class, Object.class, int.class))
                .asType(MethodHandles.arrayElementGetter(arrayType).type());
    }

    @Replaces("java.lang.invoke.MethodHandles.arrayElementSetter")
    public static MethodHandle elementSetter(Class<?> arrayType) {
        return reflective("setElement", MethodType.methodType(void.class, Object.class, int.class, Object.class))
                .asType(MethodHandles.arrayElementSetter(arrayType).type());
    }

    private static MethodHandle watched(MethodHandle handle) throws ReflectiveOperationException {
        return watched(handle, MethodHandles.reflectAs(Member.class, handle));
    }

    private static MethodHandle watched(MethodHandle handle, Member target) throws ReflectiveOperationException {
        if (target instanceof Field field) {
            MethodHandle access = (handle.type().returnType() == void.class ? SET : GET).bindTo(field);
            return (Modifier.isStatic(field.getModifiers()) ? access.bindTo(null) : access).asType(handle.type());
        }
        if (!RealObjects.isJdk(target.getDeclaringClass())) {
            return handle;
        }
        return MethodHandles.lookup()
                .unreflect(ReflectiveCalls.bridgeTo((Executable) target))
                .asType(handle.type())
                .withVarargs(handle.isVarargsCollector());
    }

    private static MethodHandle reflective(String name, MethodType type) {
        try {
            return MethodHandles.lookup().findStatic(ReflectiveCalls.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("no method " + name, e);
        }
    }
}
