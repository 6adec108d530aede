package io.latchwork.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;

class LookRationTest {
    private static final long MILLISECOND = 1_000_000;

    static final class Clock {
        static long now;

        static long nanoTime() {
            return now;
        }
    }

    @Test
    void afterABurstThereAreAHundredLooksASecond() throws Exception {
        assertTrue(new LookRation().allowsOne());
        Class<?> type = Redirected.copyOf(LookRation.class, Clock.class);
        for (long start : new long[] {0, -5000 * MILLISECOND, Long.MAX_VALUE - 500 * MILLISECOND}) {
            Clock.now = start;
            Object ration = type.getConstructor().newInstance();
            assertEquals(100, looksAllowed(ration, 200, 0));
            assertEquals(100, looksAllowed(ration, 1000, MILLISECOND));
            assertEquals(200, looksAllowed(ration, 200, 10 * MILLISECOND), "a slow log is always looked at");
            Clock.now += 60_000 * MILLISECOND;
            assertEquals(100, looksAllowed(ration, 200, 0), "a long rest earns only one burst");
        }
    }

    private static int looksAllowed(Object ration, int tries, long nanosApart) throws Exception {
        Method allowsOne = ration.getClass().getMethod("allowsOne");
        int allowed = 0;
        for (int i = 0; i < tries; i++) {
            Clock.now += nanosApart;
            allowed += (boolean) allowsOne.invoke(ration) ? 1 : 0;
        }
        return allowed;
    }
}
