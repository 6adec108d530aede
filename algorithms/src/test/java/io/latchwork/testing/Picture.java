package io.latchwork.testing;

import io.latchwork.internal.Parker;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;

/**
 * The value of every field that can be reached from some objects, private and static ones too. It looks into the library's
 * classes and the JDK's containers, and not into parkers or a test's own callbacks. Other threads must be asleep meanwhile.
 *
 * <p>A field is named as {@code Class.field}. One that is ignored is left out with all that only it leads to. For an array of
 * numbers, {@code Class.field/32} ignores only the bits from 32 up.
 */
final class Picture {
    private record Member(String name, Field field) {}

    private record Place(String path, String field, Object object) {}

    private static final int MOST_CHANGES_SHOWN = 12;

    private static final ClassValue<List<Member>> MEMBERS = new ClassValue<>() {
        @Override
        protected List<Member> computeValue(Class<?> type) {
            List<Member> members = new ArrayList<>();
            for (Class<?> each = type; isTheLibrarys(each); each = each.getSuperclass()) {
                for (Field field : each.getDeclaredFields()) {
                    if (!isConstant(field)) {
                        field.setAccessible(true);
                        members.add(new Member(each.getSimpleName() + "." + field.getName(), field));
                    }
                }
            }
            return members;
        }
    };

    private final Set<String> ignored;
    private final Map<String, Object> values = new LinkedHashMap<>();
    private final IdentityHashMap<Object, String> firstPaths = new IdentityHashMap<>();
    private final Queue<Place> unvisited = new ArrayDeque<>();

    /** A root that is a {@link Path} stands for all the files under it. */
    Picture(Set<String> ignored, List<Object> roots) throws IOException, IllegalAccessException {
        this.ignored = ignored;
        for (int index = 0; index < roots.size(); index++) {
            if (roots.get(index) instanceof Path directory) {
                addFiles(directory);
            } else {
                add("root " + index, "", roots.get(index));
            }
        }
        while (!unvisited.isEmpty()) {
            visit(unvisited.remove());
        }
    }

    /** Returns a line for each of the first few differences, or an empty string. */
    String changesSince(Picture earlier) {
        if (values.equals(earlier.values)) {
            return "";
        }
        Set<String> paths = new LinkedHashSet<>(earlier.values.keySet());
        paths.addAll(values.keySet());
        return String.join(
                "\n",
                paths.stream()
                        .filter(path -> !Objects.equals(earlier.values.get(path), values.get(path)))
                        .limit(MOST_CHANGES_SHOWN)
                        .map(path -> path + " from " + earlier.values.get(path) + " to " + values.get(path))
                        .toList());
    }

    /** Returns the fields that lead to an object, or null if none do. */
    String pathTo(Object object) {
        return firstPaths.get(object);
    }

    private void add(String path, String field, Object object) {
        if (object == null) {
            return;
        }
        Object value = plainValueOf(object);
        String firstPath = firstPaths.putIfAbsent(object, path);
        if (value == null) {
            value = firstPath;
        }
        if (value == null) {
            value = object.getClass();
            unvisited.add(new Place(path, field, object));
        }
        values.put(path, value);
    }

    /** Returns null for an object that has parts. */
    private static Object plainValueOf(Object object) {
        if (object instanceof Number
                || object instanceof CharSequence
                || object instanceof Boolean
                || object instanceof Character
                || object instanceof Enum
                || object instanceof AtomicBoolean
                || object instanceof BitSet
                || object instanceof Duration
                || object instanceof Path) {
            return object.toString();
        } else if (object instanceof byte[] bytes) {
            return summaryOf(bytes);
        } else if (object instanceof Thread thread) {
            return thread.getName();
        } else if (object instanceof Throwable thrown) {
            return thrown.getClass().getName() + " suppressing " + thrown.getSuppressed().length;
        } else if (object instanceof CompletableFuture<?> future) {
            return "done: " + future.isDone() + ", dependants: " + future.getNumberOfDependents();
        }
        return object instanceof Parker || object instanceof Properties ? object.getClass() : null;
    }

    private void visit(Place place) throws IllegalAccessException {
        Object object = place.object();
        if (object instanceof Object[] array) {
            addElements(place, array.length, index -> array[index]);
        } else if (object instanceof AtomicReferenceArray<?> array) {
            addElements(place, array.length(), array::get);
        } else if (object instanceof long[] array) {
            addNumbers(place, array.length, index -> array[index]);
        } else if (object instanceof int[] array) {
            addNumbers(place, array.length, index -> array[index]);
        } else if (object instanceof AtomicLongArray array) {
            addNumbers(place, array.length(), array::get);
        } else if (object instanceof AtomicIntegerArray array) {
            addNumbers(place, array.length(), array::get);
        } else if (object.getClass().isArray()) {
            addElements(place, Array.getLength(object), index -> Array.get(object, index));
        } else if (object instanceof Collection<?> collection) {
            add(place.path() + " elements", place.field(), collection.toArray());
        } else if (object instanceof Map<?, ?> map) {
            add(place.path() + " keys", place.field(), map.keySet().toArray());
            add(place.path() + " values", place.field(), map.values().toArray());
        } else if (object instanceof ByteBuffer buffer && buffer.hasArray()) {
            @SuppressWarnings("ByteBufferBackingArray") // only its identity is used
            byte[] backing = buffer.array();
            firstPaths.putIfAbsent(backing, place.path() + " array");
        } else if (object instanceof AtomicReference<?> reference) {
            add(place.path() + " value", place.field(), reference.get());
        } else if (object instanceof Reference<?> reference) {
            add(place.path() + " value", place.field(), reference.get());
        }
        for (Member member : MEMBERS.get(object.getClass())) {
            if (!ignored.contains(member.name())) {
                add(
                        place.path() + " > " + member.name(),
                        member.name(),
                        member.field().get(object));
            }
        }
    }

    private void addElements(Place place, int length, IntFunction<Object> elements) {
        values.put(place.path() + " length", length);
        for (int index = 0; index < length; index++) {
            Object element = elements.apply(index);
            if (element != null) {
                add(place.path() + "[" + index + "]", place.field(), element);
            }
        }
    }

    private void addNumbers(Place place, int length, IntToLongFunction numbers) {
        long mask = ignored.contains(place.field() + "/32") ? 0xFFFF_FFFFL : -1;
        values.put(place.path() + " length", length);
        for (int index = 0; index < length; index++) {
            long number = numbers.applyAsLong(index) & mask;
            if (number != 0) {
                values.put(place.path() + "[" + index + "]", number);
            }
        }
    }

    private void addFiles(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.toList()) {
                values.put(
                        file.toString(), Files.isDirectory(file) ? "a directory" : summaryOf(Files.readAllBytes(file)));
            }
        }
    }

    private static String summaryOf(byte[] bytes) {
        return bytes.length + " bytes with hash " + Arrays.hashCode(bytes);
    }

    private static boolean isTheLibrarys(Class<?> type) {
        String name = type.getName();
        return name.startsWith("io.latchwork.") && !name.matches(".*(\\.testing\\..*|Test(\\$.*)?)");
    }

    /** A synthetic static field is a coverage tool's. */
    private static boolean isConstant(Field field) {
        int modifiers = field.getModifiers();
        return Modifier.isStatic(modifiers)
                && (field.isSynthetic()
                        || (Modifier.isFinal(modifiers) && field.getType().isPrimitive()));
    }
}
