package io.latchwork.procarray;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

class EntriesTest {
    @Test
    void noTwoWordsShareAPlace() {
        for (Layout layout : Layout.values()) {
            for (int capacity : List.of(1, 2, 17, 100)) {
                Entries entries = new Entries(layout, capacity);
                for (int i = 0; i < capacity; i++) {
                    entries.enlist(i, capacity - 1 - i);
                    entries.setXid(i, 1000 + i);
                    entries.setSubxidCount(i, 2000 + i);
                    entries.setXmin(i, 3000 + i);
                }
                for (int i = 0; i < capacity; i++) {
                    assertEquals(3000 + i, entries.xmin(i));
                    entries.clearXmin(i);
                    assertEquals(0, entries.xmin(i));
                }
                for (int i = 0; i < capacity; i++) {
                    assertEquals(1000 + i, entries.xid(i));
                    assertEquals(2000 + i, entries.subxidCount(i));
                }
            }
        }
    }

    @Test
    void aMemberTakesTheBytesThatTheManualSays() {
        assertEquals(
                List.of(24L, 32L, 64L, 16L + 128),
                List.of(Layout.values()).stream()
                        .map(EntriesTest::bytesForAMember)
                        .toList());
    }

    private static long bytesForAMember(Layout layout) {
        int capacity = 1 << 14; // so many that what else the thread allocates is lost in the division
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        assertEquals(0, new Entries(layout, 1).xmin(0)); // loads the classes
        long before = threads.getCurrentThreadAllocatedBytes();
        Entries entries = new Entries(layout, capacity);
        long bytes = threads.getCurrentThreadAllocatedBytes() - before;
        assertEquals(0, entries.xmin(capacity - 1));
        return bytes / capacity - Integer.BYTES; // less its place in the list of slots
    }

    /** A scan may read a new writer's words before it has written any. */
    @Test
    void aMovedWriterTakesItsWordsAlongAndLeavesNoneBehind() {
        for (Layout layout : Layout.values()) {
            Entries entries = new Entries(layout, 2);
            entries.enlist(0, 0);
            entries.enlist(1, 1);
            entries.setXid(1, 7);
            entries.setSubxidCount(1, 3);
            entries.fill(0, 1);
            entries.enlist(1, 0);
            assertEquals(
                    List.of(7L, 3L, 0L, 0L),
                    List.of(entries.xid(0), entries.subxidCount(0), entries.xid(1), entries.subxidCount(1)));
        }
    }

    /** Returns how many bytes the first use of each access allocates. */
    public static final class FirstUse implements LongSupplier {
        @Override
        public long getAsLong() {
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            Entries entries = new Entries(Layout.DENSE, 2);
            long before = threads.getCurrentThreadAllocatedBytes();
            entries.fill(0, 1);
            entries.setXmin(0, entries.xmin(1));
            entries.clearXmin(0);
            return threads.getCurrentThreadAllocatedBytes() - before;
        }
    }

    @Test
    void noAccessIsLeftToBeLinkedWhenTheHeapMayBeFull() throws Exception {
        ClassLoader afresh = new ClassLoader(getClass().getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (!name.startsWith(Entries.class.getPackageName())) {
                    return super.loadClass(name, resolve);
                }
                try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
                    byte[] code = in.readAllBytes();
                    return defineClass(name, code, 0, code.length);
                } catch (IOException e) {
                    throw new ClassNotFoundException(name, e);
                }
            }
        };
        Object firstUse =
                afresh.loadClass(FirstUse.class.getName()).getConstructor().newInstance();
        assertEquals(0, ((LongSupplier) firstUse).getAsLong());
    }
}
