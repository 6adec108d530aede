package io.latchwork.lockmanager;

import static io.latchwork.lockmanager.HeldLocks.NO_ROW;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.internal.Modes;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A backend's own table, across the sizes at which it changes its arrays. */
class HeldLocksTest {
    private final HeldLocks held = new HeldLocks();

    @Test
    void rowsKeepTheirContentsWhileTheTableGrowsAndShrinks() {
        Random random = new Random(1);
        List<Integer> keys = new ArrayList<>();
        int next = 0;
        for (int size : new int[] {16, 3, 17, 70, 0, 200, 0, 257, 0, 2100, 300, 301, 20, 21, 600, 0, 5}) {
            while (keys.size() > size) {
                Integer key = keys.remove(random.nextInt(keys.size()));
                held.removeModes(held.findSame(key, hashOf(key)), Modes.of(modeOf(key)));
                assertEquals(NO_ROW, held.find(key, hashOf(key)));
            }
            while (keys.size() < size) {
                Integer key = next++;
                int row = held.add(key, hashOf(key));
                assertEquals(0, held.modes(row));
                held.addMode(row, modeOf(key));
                assertEquals(1, held.holds(row, modeOf(key)));
                held.setReentries(row, modeOf(key), key);
                held.setSlot(row, key % 64);
                keys.add(key);
                assertEquals(NO_ROW, held.find(new Stranger(), hashOf(key)));
            }
            assertEquals(size, held.last());
            for (Integer key : keys) {
                int row = held.find(key, hashOf(key));
                assertSame(key, held.key(row));
                assertEquals(Modes.of(modeOf(key)), held.modes(row));
                assertEquals(key + 1, held.holds(row, modeOf(key)));
                assertEquals(key % 64, held.slot(row));
            }
        }
    }

    @Test
    void noLinkFromBeforeItGrewMakesALookupGoRound() {
        for (int hash = 0; hash < 33; hash++) {
            held.add(hash, hash);
        }
        for (int hash = 0; hash < 100; hash++) {
            while (held.last() != NO_ROW) {
                held.removeModes(held.last(), 0);
            }
            for (int key = 0; key < 33; key++) {
                held.add(key, hash);
                assertEquals(NO_ROW, held.find(new Stranger(), hash));
            }
        }
    }

    private static int hashOf(int key) {
        return key / 2;
    }

    private static LockMode modeOf(int key) {
        return List.of(LockMode.values()).get(key % Modes.COUNT);
    }

    /** Equal to no held key. It fails if it is compared with more keys than there are. */
    private final class Stranger {
        private int comparisons;

        @Override
        public boolean equals(Object other) {
            assertTrue(++comparisons <= held.last(), "a key is compared twice");
            return this == other;
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }
}
