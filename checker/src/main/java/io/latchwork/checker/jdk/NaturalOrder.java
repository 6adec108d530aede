package io.latchwork.checker.jdk;

import java.util.Comparator;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The natural order, for the real JDK to use in place of its own, which would read string builders unseen. */
public enum NaturalOrder implements Comparator<Object> {
    INSTANCE;

    @Override
    @SuppressWarnings("unchecked") // as in the JDK, what cannot be compared throws ClassCastException
    public int compare(Object left, Object right) {
        if (left instanceof CharSequence) {
            RealObjects.use(left, false);
            RealObjects.use(right, false);
        }
        return ((Comparable<Object>) left).compareTo(right);
    }

    /** For the argument of {@code List.sort}. */
    public static Comparator<?> ifNull(@Nullable Comparator<?> order) {
        return order == null ? INSTANCE : order;
    }

    @Replaces("java.util.Comparator.naturalOrder")
    public static Comparator<Object> ascending() {
        return INSTANCE;
    }

    @Replaces("java.util.Comparator.reverseOrder")
    public static Comparator<Object> descending() {
        return INSTANCE.reversed();
    }

    @Replaces("java.util.Comparator.comparing")
    public static Comparator<Object> comparing(Function<Object, Object> key) {
        return Comparator.comparing(key, INSTANCE);
    }

    @Replaces("java.util.Comparator.thenComparing")
    public static Comparator<Object> thenComparing(Comparator<Object> first, Function<Object, Object> key) {
        return first.thenComparing(key, INSTANCE);
    }

    @Replaces("java.util.Map$Entry.comparingByKey")
    public static Comparator<Map.Entry<Object, Object>> byKey() {
        return Map.Entry.comparingByKey(INSTANCE);
    }

    @Replaces("java.util.Map$Entry.comparingByValue")
    public static Comparator<Map.Entry<Object, Object>> byValue() {
        return Map.Entry.comparingByValue(INSTANCE);
    }

    @Replaces("java.util.stream.Stream.sorted")
    public static Stream<Object> sorted(Stream<Object> stream) {
        RealObjects.use(stream, true);
        return stream.sorted(INSTANCE);
    }
}
