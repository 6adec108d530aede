package io.latchwork.waituntilfree;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.latchwork.internal.Parker;
import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.ParkedLocks;
import io.latchwork.testing.Background;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class SleepingWaiterTest {
    private final Semaphore mayWake = new Semaphore(0);
    private final Parker slow = new SlowParker(mayWake);

    @Test
    void itHearsOfOneOfTheFailuresThatItSleptThrough() {
        for (int failures : List.of(1, 2, 3, 4, 5, 256)) {
            sleepThrough(failures);
        }
    }

    private void sleepThrough(int failures) {
        for (int earlier = 0; earlier <= 2; earlier++) {
            WaitUntilFree work = new WaitUntilFree(ParkedLocks.of(LWLock.Policy.BARGING, slow), slow, false);
            fail(work, earlier, "earlier", () -> {});
            List<Background<?>> waiters = new ArrayList<>();
            fail(work, 1, "meanwhile", () -> {
                waiters.add(Background.waiting(() -> work.ensure(() -> false, () -> {})));
                waiters.add(Background.waiting(() -> work.ensureInterruptibly(() -> false, () -> {})));
                waiters.add(Background.waiting(() -> work.tryEnsure(() -> false, () -> {}, Duration.ofHours(1))));
            });
            fail(work, failures - 1, "meanwhile", () -> {});
            mayWake.release(waiters.size());
            for (Background<?> waiter : waiters) {
                Throwable heard = assertInstanceOf(ExecutionException.class, waiter.thrown());
                assertEquals("meanwhile", heard.getCause().getMessage());
            }
        }
    }

    private static void fail(WaitUntilFree work, int times, String message, Runnable first) {
        for (int i = 0; i < times; i++) {
            assertThrows(
                    ExecutionException.class,
                    () -> work.ensure(() -> false, () -> {
                        first.run();
                        throw new Exception(message);
                    }));
        }
    }
}
