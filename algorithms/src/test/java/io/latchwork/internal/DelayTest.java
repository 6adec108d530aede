package io.latchwork.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.HandClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class DelayTest {
    private static final long FLUSH = 4000;
    private static final long WINDOW = 3000;

    private final HandClock clock = new HandClock();
    private final Delay delay = new AdaptiveDelay(clock);

    @Test
    void theDefaultsNeverWait() {
        assertFalse(Delay.NONE.applies());
        assertFalse(Delay.NONE.arrived());
        assertFalse(Delay.NONE.timesFlushes());
        assertEquals(0, Delay.NONE.nanosLeft());
    }

    @Test
    void theWaitEndsWithTheCohortOrThreeQuartersOfAFlush() {
        assertTrue(delay.applies());
        assertFalse(delay.arrived());
        assertEquals(0, delay.nanosLeft());
        flush(FLUSH, 3);
        assertEquals(WINDOW, delay.nanosLeft());
        pass(1000);
        assertFalse(delay.arrived());
        assertFalse(delay.arrived());
        assertEquals(WINDOW - 1000, delay.nanosLeft());
        assertTrue(delay.arrived());
        assertEquals(0, delay.nanosLeft());
        assertFalse(delay.arrived(), "a newcomer is not of the cohort");
    }

    @Test
    void theWindowFollowsTheDeviceButNotAStall() {
        assertEquals(WINDOW, round(FLUSH));
        assertEquals(3750, round(1000 * FLUSH), "a stall counts as double, and has a weight of a quarter");
        assertEquals(750, round(1000), "a quick flush shortens the wait at once");
        assertEquals(WINDOW, round(FLUSH));
    }

    @Test
    void itMeasuresFlushesForTheStatistics() {
        assertTrue(delay.timesFlushes());
        flush(FLUSH, 1);
        pass(500);
        flush(70, 1);
        pass(500);
        assertEquals(70, delay.lastFlushNanos());
    }

    /** A cohort is prompt (p), comes just as the window ends (l), or loses a member (m). A w is a round with a wait. */
    @Test
    void waitingStopsAfterOneOrTwoMissesAndResumesAfterAtMostFiveHits() {
        assertEquals("w--w", waitsIn("lppp"));
        assertEquals("wwwwwwwww-w", waitsIn("pppppppllpp"));
        assertEquals("w---------w", waitsIn("mmmmmpppppp"));
    }

    private String waitsIn(String cohorts) {
        StringBuilder waits = new StringBuilder();
        for (int i = 0; i < cohorts.length(); i++) {
            char cohort = cohorts.charAt(i);
            flush(FLUSH, cohort == 'm' ? 3 : 2);
            delay.arrived();
            waits.append(delay.nanosLeft() > 0 ? 'w' : '-');
            pass(cohort == 'l' ? WINDOW : WINDOW - 1);
            delay.arrived();
        }
        return waits.toString();
    }

    /** Returns how long a leader would wait right after a flush of this length. */
    private long round(long nanos) {
        flush(nanos, 1);
        long left = delay.nanosLeft();
        delay.arrived();
        return left;
    }

    private void flush(long nanos, int released) {
        delay.flushStarted();
        pass(nanos);
        delay.flushEnded(released);
    }

    private void pass(long nanos) {
        clock.pass(Duration.ofNanos(nanos));
    }
}
