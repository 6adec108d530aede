package io.latchwork.lockmanager;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.latchwork.LockMode;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.openjdk.jol.vm.VM;

/** How much memory a lock manager keeps, and where a backend writes. */
class FootprintTest {
    private static final int TWO_CACHE_LINES = 128;

    private record Key(int id) {}

    private final LockManager<Key> locks = LockManager.<Key>builder().build();
    private final Backend<Key> backend = locks.connect("b1");

    @Test
    void tenMillionKeysLeaveNothing() throws Exception {
        Backend<Key> other = locks.connect("b2");
        long before = wordsKept(backend, other);
        LockMode[] modes = LockMode.values();
        for (int key = 0; key < 10_000_000; key++) {
            assertTrue(backend.tryLock(new Key(key), modes[key % modes.length]));
            if (key % 64 < modes.length) {
                other.tryLock(new Key(key), LockMode.SHARE);
            }
            // The first transaction is large, so that every table has to shrink again.
            if (key >= 200_000 && key % 10 == 9) {
                backend.unlockAll();
                other.unlockAll();
            }
        }
        assertEquals(List.of(), locks.status());
        long growth = wordsKept(backend, other) - before;
        assertTrue(growth < 20_000, growth + " more fields and elements");
    }

    /** Wherever the collector puts two backends, then, what they write is on different lines. */
    @Test
    void whatTheFastPathWritesIsFarFromEveryOtherObject() throws Exception {
        for (int key = 0; key < 320; key++) {
            backend.lock(new Key(key), LockMode.ROW_EXCLUSIVE); // the first one registers the backend
            backend.unlockAll();
        }
        IdentityHashMap<Object, List<Object>> idle = new IdentityHashMap<>();
        record(backend, idle);
        record(backend.begin(), idle);
        IdentityHashMap<Object, List<Object>> busy = new IdentityHashMap<>();
        backend.end();
        // Enough keys to reach the last row and, over the rounds, both ends of the slots.
        for (int key = 0; key < 320; key++) {
            if (key % 16 == 0) {
                backend.unlockAll();
            }
            backend.lock(new Key(key), LockMode.ROW_EXCLUSIVE);
            backend.lock(new Key(key), LockMode.ROW_EXCLUSIVE);
        }
        record(backend, busy);
        record(backend.begin(), busy);

        int writtenObjects = 0;
        for (Object object : idle.keySet()) {
            List<Object> now = busy.getOrDefault(object, idle.get(object));
            for (int i = 0; i < now.size(); i++) {
                if (!Objects.equals(now.get(i), idle.get(object).get(i))) {
                    assertTrue(object.getClass().isArray(), "a field of " + object.getClass() + " was written");
                    String type = object instanceof Object[]
                            ? "java.lang.Object"
                            : object.getClass().getComponentType().getName();
                    int scale = VM.current().arrayIndexScale(type);
                    long offset = VM.current().arrayBaseOffset(type) + (long) i * scale;
                    assertTrue(offset >= TWO_CACHE_LINES, type + "[" + i + "]");
                    assertTrue(VM.current().sizeOf(object) - offset - scale >= TWO_CACHE_LINES, type + "[" + i + "]");
                }
            }
            writtenObjects += now.equals(idle.get(object)) ? 0 : 1;
        }
        assertEquals(5, writtenObjects, "the slots' words and keys, the rows and their keys, and the VXID");
    }

    @Test
    void anEntryThatIsKeptForReuseKeepsNoKeyAndNoBackend() throws Exception {
        LockManager<Key> small = new Interludes().<Key>builder().build();
        try (Backend<Key> brief = small.connect("brief")) {
            brief.lock(new Key(1), LockMode.EXCLUSIVE);
        }
        IdentityHashMap<Object, List<Object>> contents = new IdentityHashMap<>();
        record(small.table, contents);
        assertFalse(contents.keySet().stream().anyMatch(kept -> kept instanceof Key || kept instanceof Locker));
    }

    @Test
    void aBackendsTableShrinksWhenMostOfItsKeysHaveGone() throws Exception {
        HeldLocks held = new HeldLocks();
        for (int key = 0; key < 1100; key++) {
            held.add(new Key(key), key);
        }
        resize(held, 0);
        long empty = wordsKept(held);
        resize(held, 1100);
        long full = wordsKept(held);
        resize(held, 10);
        resize(held, 11);
        assertTrue(empty < full / 4 && wordsKept(held) < full / 3);
    }

    @Test
    void aBackendsTableKeepsItsMarginsWhenItGrows() throws Exception {
        HeldLocks held = new HeldLocks();
        for (int key = 0; key < 64; key++) {
            held.setReentries(held.add(key, key), LockMode.ACCESS_EXCLUSIVE, 1);
        }
        IdentityHashMap<Object, List<Object>> contents = new IdentityHashMap<>();
        record(held, contents);
        contents.keySet().removeIf(object -> !object.getClass().isArray());
        assertEquals(2, contents.size());
        for (List<Object> elements : contents.values()) {
            int margin = TWO_CACHE_LINES / Integer.BYTES;
            elements.subList(margin, elements.size() - margin).clear();
            assertTrue(elements.stream().allMatch(element -> element == null || element.equals(0)));
        }
    }

    @Test
    void aBackendThatHoldsAsManyKeysAsBeforeAllocatesNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (int[] range : new int[][] {{0, 256}, {300, 400}}) {
            HeldLocks held = new HeldLocks();
            long fewestBytes = Long.MAX_VALUE; // the JVM itself allocates a little now and then
            for (int round = 0; round < 5; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                resize(held, range[1]);
                resize(held, range[0]);
                fewestBytes = Math.min(fewestBytes, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertEquals(0, fewestBytes);
        }
    }

    private static void resize(HeldLocks held, int rows) {
        while (held.last() < rows) {
            held.add("key", held.last());
        }
        while (held.last() > rows) {
            held.removeModes(held.last(), 0);
        }
    }

    private static long wordsKept(Object... roots) throws IllegalAccessException {
        IdentityHashMap<Object, List<Object>> contents = new IdentityHashMap<>();
        record(roots, contents);
        assertFalse(contents.keySet().stream().anyMatch(Key.class::isInstance), "a released key is kept alive");
        return contents.values().stream().mapToLong(List::size).sum();
    }

    /** Notes the fields or elements of the library's objects and arrays that can be reached from here. */
    private static void record(Object object, IdentityHashMap<Object, List<Object>> contents)
            throws IllegalAccessException {
        if (object == null || contents.containsKey(object) || object instanceof Enum) {
            return;
        }
        List<Object> values = new ArrayList<>();
        if (object.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(object); i++) {
                values.add(Array.get(object, i));
            }
        }
        for (Class<?> type = object.getClass(); type.getName().startsWith("io."); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    values.add(field.get(object));
                }
            }
        }
        contents.put(object, values);
        for (Object value : values) {
            record(value, contents);
        }
    }
}
