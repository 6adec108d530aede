package io.latchwork.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

class SystemParkerTest {
    private final Parker parker = Parker.system();

    @Test
    void aThreadSleepsUntilItIsUnparked() throws Exception {
        for (Runnable park :
                List.<Runnable>of(() -> parker.park(this), () -> parker.parkNanos(this, TimeUnit.HOURS.toNanos(1)))) {
            AtomicBoolean woken = new AtomicBoolean();
            Background<?> sleeper = Background.run(() -> {
                        for (int earlyReturns = 0; earlyReturns < 100 && !woken.get(); earlyReturns++) {
                            park.run();
                        }
                    })
                    .asleep();
            woken.set(true);
            parker.unpark(sleeper.thread());
            sleeper.result();
        }
    }

    @Test
    void theClocksAreTheSystemsOrStandStill() {
        long before = System.nanoTime();
        long ofTheParker = parker.nanoTime();
        long ofTheStopwatch = Stopwatch.SYSTEM.read();
        long after = System.nanoTime();
        assertTrue(ofTheParker - before >= 0 && ofTheStopwatch - ofTheParker >= 0 && after - ofTheStopwatch >= 0);
        assertEquals(0, Stopwatch.STOPPED.read());
    }

    @Test
    void aPlatformThreadNeedsNoCarrier() {
        assertFalse(parker.needsCarrier(Thread.currentThread()));
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aVirtualThreadNeedsACarrier() throws Exception {
        Runnable nothing = () -> {};
        assertTrue(parker.needsCarrier((Thread)
                Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, nothing)));
    }
}
