package io.latchwork.checker.substitute;

import io.latchwork.checker.jdk.SystemProperties;
import java.util.Collection;
import java.util.Enumeration;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What {@code System.getProperties} returns. It holds nothing and passes each call on, so that it shows every change,
 * and its steps do not depend on the JVM's own properties. Whoever goes through it gets a copy.
 */
@SuppressWarnings("UnsynchronizedOverridesSynchronized") // each property is atomic by itself
final class SystemView extends Properties {
    static final SystemView INSTANCE = new SystemView();

    private static final long serialVersionUID = 1;

    @Override
    public @Nullable String getProperty(String name) {
        return System.getProperty(name);
    }

    @Override
    public @Nullable Object get(Object name) {
        return name instanceof String text ? System.getProperty(text) : null;
    }

    @Override
    public boolean containsKey(Object name) {
        return get(name) != null;
    }

    @Override
    public synchronized @Nullable Object put(Object name, Object value) {
        return System.setProperty((String) name, (String) value);
    }

    @Override
    public synchronized void putAll(Map<?, ?> properties) {
        properties.forEach(this::put);
    }

    @Override
    public synchronized @Nullable Object putIfAbsent(Object name, Object value) {
        return containsKey(name) ? get(name) : put(name, value);
    }

    @Override
    public synchronized @Nullable Object remove(Object name) {
        return System.clearProperty((String) name);
    }

    @Override
    public Set<String> stringPropertyNames() {
        return SystemProperties.names();
    }

    @Override
    public int size() {
        return stringPropertyNames().size();
    }

    @Override
    public boolean isEmpty() {
        return size() == 0;
    }

    @Override
    public Set<Map.Entry<Object, Object>> entrySet() {
        return clone().entrySet();
    }

    @Override
    public Set<Object> keySet() {
        return clone().keySet();
    }

    @Override
    public Collection<Object> values() {
        return clone().values();
    }

    @Override
    public Enumeration<Object> keys() {
        return clone().keys();
    }

    @Override
    public void forEach(BiConsumer<? super Object, ? super Object> action) {
        clone().forEach(action);
    }

    @Override
    public Properties clone() {
        Properties copy = new Properties();
        for (String name : stringPropertyNames()) {
            copy.compute(name, (key, none) -> System.getProperty(name));
        }
        return copy;
    }
}
