package io.latchwork.checker.substitute;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's own keeps its values in the classes, where they would outlive an execution.
 *
 * @param <T> the values
 */
@SuppressWarnings({"AvoidCommonTypeNames", "JavaLangClash"})
public abstract class ClassValue<T extends @Nullable Object> {
    private record Computed<T extends @Nullable Object>(T value) {}

    private final Map<Class<?>, Computed<T>> values = new ConcurrentHashMap<>();

    protected ClassValue() {}

    protected abstract T computeValue(Class<?> type);

    /** As in the JDK, several threads may compute a value, and all get the same one. */
    public T get(Class<?> type) {
        Computed<T> known = values.get(type);
        if (known == null) {
            Computed<T> own = new Computed<>(computeValue(type));
            known = Objects.requireNonNullElse(values.putIfAbsent(type, own), own);
        }
        return known.value;
    }

    public void remove(Class<?> type) {
        values.remove(type);
    }
}
