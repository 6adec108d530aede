package io.latchwork.waituntilfree;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class JobStatisticsTest {
    private final WaitUntilFree work = WaitUntilFree.retrying();

    @Test
    void oneJobServesTwoWaiters() throws Exception {
        AtomicBoolean done = new AtomicBoolean();
        List<Background<?>> waiters = new ArrayList<>();
        work.ensure(done::get, () -> {
            for (int i = 0; i < 2; i++) {
                waiters.add(
                        Background.run(() -> work.ensure(done::get, () -> {})).asleep());
            }
            assertEquals("1 jobs, 2 waits for 0.0 ms", work.statistics().toString());
            Thread.sleep(2);
            done.set(true);
        });
        for (Background<?> waiter : waiters) {
            waiter.result();
        }
        work.ensure(done::get, () -> {});

        JobStatistics counts = work.statistics();
        assertEquals(1, counts.jobs());
        assertEquals(2, counts.waits());
        assertTrue(counts.waitTime().toMillis() >= 2, counts::toString);
    }

    @Test
    void theTextGivesMilliseconds() {
        assertEquals("3 jobs, 2 waits for 1.5 ms", new JobStatistics(3, 2, 1_500_000).toString());
    }

    @Test
    void aJobThatFailsCounts() {
        assertThrows(
                ExecutionException.class,
                () -> work.ensure(() -> false, () -> {
                    throw new IOException();
                }));
        assertEquals(1, work.statistics().jobs());
    }
}
