package io.latchwork.checker.jdk;

import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Strand;
import java.lang.reflect.Array;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Formattable;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns objects into text on the JDK's behalf, so that what is read is seen and no address gets into the text. */
public final class Texts {
    /** Lets the JDK keep a string builder and read it later. */
    private record Watched(CharSequence text) implements CharSequence {
        @Override
        public int length() {
            RealObjects.use(text, false);
            return text.length();
        }

        @Override
        public char charAt(int index) {
            RealObjects.use(text, false);
            return text.charAt(index);
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            RealObjects.use(text, false);
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return of(text);
        }
    }

    private static final ClassValue<Boolean> SHOWS_ADDRESS = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            try {
                return type.getMethod("toString").getDeclaringClass() == Object.class;
            } catch (NoSuchMethodException e) {
                throw new LinkageError(type + " has no toString", e);
            }
        }
    };

    private Texts() {}

    @Replaces({"java.lang.Object.toString", "java.util.Optional.toString"})
    public static String of(Object object) {
        if (SHOWS_ADDRESS.get(object.getClass())) {
            return className(object.getClass()) + "@" + Integer.toHexString(ObjectCalls.hash(object));
        }
        if (object instanceof Optional<?> optional && optional.isPresent()) {
            return "Optional[" + printable(optional.get()) + "]";
        }
        if (object instanceof CharBuffer buffer) {
            Buffers.readRemaining(buffer);
        }
        Object locked = object instanceof StringBuffer ? RealObjects.lockAndUse(object, "toString", false) : null;
        try {
            if (locked == null) {
                RealObjects.use(object, false);
            }
            return isRealList(object) ? ofList((List<?>) object) : object.toString();
        } finally {
            RealObjects.unlock(locked);
        }
    }

    /** What a scenario has returned, as text. An array shows its elements. */
    public static String ofOutcome(@Nullable Object outcome) {
        return ofOutcome(outcome, Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    private static String ofOutcome(@Nullable Object outcome, Set<Object> enclosing) {
        if (outcome == null || !outcome.getClass().isArray()) {
            return String.valueOf(printable(outcome));
        }
        if (!enclosing.add(outcome)) {
            return "[...]";
        }
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (int i = 0; i < Array.getLength(outcome); i++) {
            Hooks.readElement(outcome, i);
            text.add(ofOutcome(Array.get(outcome, i), enclosing));
        }
        enclosing.remove(outcome);
        return text.toString();
    }

    @Replaces("java.util.Objects.toIdentityString")
    public static String identityOf(Object object) {
        return className(object.getClass()) + "@" + Integer.toHexString(ObjectCalls.identityHash(object));
    }

    /** The name of a lambda's class ends in a number and an address, which are left out. */
    @Replaces("java.lang.Class.getName")
    public static String className(Class<?> type) {
        String name = Strand.current().program().originalName(type);
        return type.isHidden() ? name.replaceFirst("(\\$\\$Lambda).*", "$1") : name;
    }

    @Replaces("java.lang.Class.getSimpleName")
    public static String simpleName(Class<?> type) {
        boolean isStandIn = type.getPackageName().equals(Texts.class.getPackageName());
        return isStandIn || type.isHidden() ? className(type).replaceFirst(".*\\.", "") : type.getSimpleName();
    }

    /** The object itself if the JDK can be left to print it, and otherwise its text. */
    public static @Nullable Object printable(@Nullable Object object) {
        if (object == null || object instanceof String) {
            return object;
        }
        if (object instanceof Throwable) { // which an AssertionError takes as its cause
            RealObjects.use(object, false);
            return object;
        }
        boolean needsHelp = SHOWS_ADDRESS.get(object.getClass())
                || RealObjects.canChange(object)
                || object instanceof Optional
                || isRealList(object);
        return needsHelp && !(object instanceof Formattable) ? of(object) : object;
    }

    public static @Nullable Object @Nullable [] printableElements(@Nullable Object @Nullable [] objects) {
        if (objects == null) {
            return null;
        }
        @Nullable
        Object[] printable =
                objects instanceof CharSequence[] ? new CharSequence[objects.length] : new Object[objects.length];
        for (int i = 0; i < objects.length; i++) {
            Hooks.readElement(objects, i);
            printable[i] = printable(objects[i]);
        }
        return printable;
    }

    public static Iterable<?> printableItems(Iterable<?> items) {
        List<@Nullable Object> printable = new ArrayList<>();
        for (Object item : items) {
            printable.add(printable(item));
        }
        return printable;
    }

    /** For a JDK object that keeps the text, as a matcher does. */
    public static @Nullable CharSequence watched(@Nullable CharSequence text) {
        return text != null && RealObjects.canChange(text) ? new Watched(text) : text;
    }

    @Replaces({"java.lang.CharSequence.chars", "java.lang.StringBuilder.chars", "java.lang.StringBuffer.chars"})
    public static IntStream chars(Object text) {
        return (RealObjects.canChange(text) ? new Watched((CharSequence) text) : (CharSequence) text).chars();
    }

    @Replaces({
        "java.lang.CharSequence.codePoints",
        "java.lang.StringBuilder.codePoints",
        "java.lang.StringBuffer.codePoints"
    })
    public static IntStream codePoints(Object text) {
        return (RealObjects.canChange(text) ? new Watched((CharSequence) text) : (CharSequence) text).codePoints();
    }

    /** The JVM's pool outlives an execution, so a string must never become the pool's own copy. */
    @Replaces("java.lang.String.intern")
    public static String intern(String text) {
        return String.valueOf(text.toCharArray()).intern();
    }

    static boolean isRealList(Object object) {
        return object instanceof List && RealObjects.runsRealCode(object);
    }

    private static String ofList(List<?> items) {
        StringJoiner text = new StringJoiner(", ", "[", "]");
        items.forEach(item -> text.add(String.valueOf(printable(item))));
        return text.toString();
    }
}
