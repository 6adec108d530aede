package io.latchwork.checker.jdk;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.runtime.Accesses;
import io.latchwork.checker.runtime.ForeignCalls;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Strand;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A scenario sees the JVM's system properties, and what it changes lasts only for its execution. */
public final class SystemProperties {
    private static final Object CLEARED = new Object();

    private SystemProperties() {}

    /** Those that the JVM has or the scenario has set, unless it has cleared them. */
    public static Set<String> names() {
        Set<String> names = new TreeSet<>(Hooks.systemProperties().keySet());
        for (String feature : Hooks.featuresAskedFor()) {
            if (feature.startsWith(variable(""))) {
                names.add(feature.substring(variable("").length()));
            }
        }
        names.removeIf(name -> get(name) == null);
        RealObjects.returned(names);
        return names;
    }

    @Replaces("java.lang.System.getProperty")
    public static @Nullable String get(String name) {
        String real = real(name);
        return Hooks.isAskedFor(variable(name))
                ? or(Accesses.read(Strand.current(), ForeignCalls.global(variable(name)), Mode.VOLATILE), real)
                : real;
    }

    @Replaces("java.lang.System.getProperty")
    public static @Nullable String get(String name, @Nullable String otherwise) {
        String value = get(name);
        return value != null ? value : otherwise;
    }

    @Replaces("java.lang.System.setProperty")
    public static @Nullable String set(String name, String value) {
        return swap(name, Objects.requireNonNull(value));
    }

    @Replaces("java.lang.System.clearProperty")
    public static @Nullable String clear(String name) {
        return swap(name, CLEARED);
    }

    @Replaces("java.lang.Boolean.getBoolean")
    public static boolean isTrue(@Nullable String name) {
        return name != null && !name.isEmpty() && Boolean.parseBoolean(get(name));
    }

    @Replaces("java.lang.Integer.getInteger")
    public static @Nullable Integer integer(String name) {
        return integer(name, (Integer) null);
    }

    @Replaces("java.lang.Integer.getInteger")
    public static @Nullable Integer integer(String name, int otherwise) {
        return integer(name, (Integer) otherwise);
    }

    @Replaces("java.lang.Integer.getInteger")
    public static @Nullable Integer integer(String name, @Nullable Integer otherwise) {
        return decoded(name, Integer::decode, otherwise);
    }

    @Replaces("java.lang.Long.getLong")
    public static @Nullable Long number(String name) {
        return number(name, (Long) null);
    }

    @Replaces("java.lang.Long.getLong")
    public static @Nullable Long number(String name, long otherwise) {
        return number(name, (Long) otherwise);
    }

    @Replaces("java.lang.Long.getLong")
    public static @Nullable Long number(String name, @Nullable Long otherwise) {
        return decoded(name, Long::decode, otherwise);
    }

    private static <T> @Nullable T decoded(String name, Function<String, T> decoder, @Nullable T otherwise) {
        String text = get(name);
        try {
            return text == null ? otherwise : decoder.apply(text);
        } catch (NumberFormatException e) {
            return otherwise;
        }
    }

    private static @Nullable String swap(String name, Object value) {
        String real = real(name);
        Hooks.askForFromNowOn(variable(name));
        return or(Atomics.on(ForeignCalls.global(variable(name)), new Object[] {value}, "getAndSet"), real);
    }

    @SuppressWarnings("ReturnValueIgnored")
    private static @Nullable String real(String name) {
        System.getProperty(name); // refuses a null or empty name in the JDK's words
        return Hooks.systemProperties().get(name);
    }

    private static @Nullable String or(@Nullable Object changed, @Nullable String real) {
        return changed == null ? real : changed instanceof String text ? text : null;
    }

    private static String variable(String name) {
        return "property " + name;
    }
}
