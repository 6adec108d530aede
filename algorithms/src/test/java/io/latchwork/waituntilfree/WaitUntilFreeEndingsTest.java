package io.latchwork.waituntilfree;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background;
import io.latchwork.testing.Fault;
import io.latchwork.testing.Rewritten;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Calls that end before their job has started. */
class WaitUntilFreeEndingsTest {
    @Test
    void aCallWhoseTimeIsUpLooksOnceMore() throws Exception {
        WaitUntilFree work = WaitUntilFree.retrying();
        AtomicInteger looks = new AtomicInteger();
        work.ensure(
                () -> false,
                () -> Background.run(() -> {
                            assertTrue(work.tryEnsure(() -> looks.incrementAndGet() > 1, () -> {}, Duration.ZERO));
                            assertFalse(work.tryEnsure(() -> false, () -> {}, Duration.ZERO));
                        })
                        .result());
        assertEquals(1, work.statistics().jobs());
    }

    /** The job after a failure is the one that needs memory before it can start. */
    @Test
    @ExtendWith(Rewritten.class)
    void aJobThatHadNoMemoryToStartIsNotCounted() throws Exception {
        Fault.ONE_ALLOCATION.atEachPoint(victim -> {
            WaitUntilFree work = WaitUntilFree.retrying();
            AtomicInteger started = new AtomicInteger();
            assertThrows(
                    ExecutionException.class,
                    () -> work.ensure(() -> false, () -> {
                        started.incrementAndGet();
                        throw new IOException();
                    }));
            victim.run(() -> work.ensure(() -> false, started::incrementAndGet));
            assertEquals(started.get(), work.statistics().jobs());
        });
    }
}
