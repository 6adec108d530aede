package io.latchwork.testing;

import java.lang.reflect.Field;

/** Reaches private counters, so that a test can start them where billions of calls would have left them. */
public final class Counters {
    private Counters() {}

    public static Object get(Object owner, String name) throws ReflectiveOperationException {
        return field(owner, name).get(owner);
    }

    public static void set(Object owner, String name, long value) throws ReflectiveOperationException {
        field(owner, name).setLong(owner, value);
    }

    private static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
