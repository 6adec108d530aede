package io.latchwork.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class BackoffTest {
    static final class Machine {
        static int cores;
        static int pauses;

        static int availableProcessors(Runtime unused) {
            return cores;
        }

        static void onSpinWait() {
            assertTrue(++pauses < 10_000, "sleeping would have been cheaper");
        }
    }

    @Test
    void nobodySpinsOnOneCore() throws Exception {
        assertEquals(0, spinsOn(1));
        assertTrue(spinsOn(2) > 0);
        assertEquals(spinsOn(Runtime.getRuntime().availableProcessors()), Backoff.SPINS);
    }

    @Test
    void pausesGrowUpToTheLongOne() throws Exception {
        Class<?> backoff = Redirected.copyOf(Backoff.class, Machine.class);
        Machine.pauses = 0;
        backoff.getMethod("pauseLong").invoke(null);
        int longest = Machine.pauses;
        assertTrue(longest > 0, "it does not pause");
        for (int spins = 0, last = 0; spins < 8; spins++, last = Machine.pauses) {
            Machine.pauses = 0;
            backoff.getMethod("pause", int.class).invoke(null, spins);
            assertTrue(Machine.pauses > last || Machine.pauses == longest, Machine.pauses + " after " + last);
        }
        assertEquals(longest, Machine.pauses);

        // Coverage does not see a copy, so the original must run too for this test to be chosen when it changes.
        Backoff.pause(0);
        Backoff.pauseLong();
    }

    private static int spinsOn(int cores) throws Exception {
        Machine.cores = cores;
        return Redirected.copyOf(Backoff.class, Machine.class).getField("SPINS").getInt(null);
    }
}
