package io.latchwork.procarray;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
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
}
