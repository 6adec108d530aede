package io.latchwork.wal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background.Action;
import io.latchwork.testing.Episodes;
import io.latchwork.testing.Steps;
import io.latchwork.testing.Stepwise;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A process can be out of threads for a long while, so a failure to start one must leave nothing that adds up. */
@ExtendWith(Stepwise.class)
@SuppressWarnings("FutureReturnValueIgnored") // a dependant that only blocks, and a call that throws
class ThreadShortageTest {
    private final AtomicInteger refused = new AtomicInteger();

    @Test
    void aCourierIsHiredOnceThereAreThreadsAgain() throws Exception {
        try (Stage stage = new Stage()) {
            Couriers couriers = new Couriers(stage);
            stage.start(couriers::hireTheFirst);
            Promise blocking = new Promise(1);
            Promise next = new Promise(2);
            AtomicReference<Thread> blocked = new AtomicReference<>();
            blocking.future.thenRun(() -> {
                blocked.set(Thread.currentThread());
                while (!next.future.isDone()) {
                    stage.park(this);
                }
            });
            Promise.Queue settled = new Promise.Queue();
            settled.add(blocking);
            settled.add(next);
            couriers.deliver(settled);
            stage.run();
            stage.start(couriers::supervise);
            stage.pass(Couriers.STALL_NANOS);

            new Episodes(couriers).repeat("hiring", () -> stage.start(withoutThreads(couriers::supervise)));
            assertTrue(refused.get() > 1, "it tries again");
            assertFalse(next.future.isDone());

            stage.start(couriers::supervise);
            assertTrue(next.future.isDone());
            stage.unpark(blocked.get());
            couriers.dismiss();
            stage.run();
        }
    }

    @Test
    void aFutureIsGivenOnceThereAreThreadsAgain() throws Exception {
        try (Stage stage = new Stage()) {
            LogBuffer buffer = new LogBuffer(0, 64, 1, WrittenRecords.FRAMES, stage);
            Flushes flushes = new Flushes(buffer, LogBufferTest.idle(Device.class), () -> {}, "log", stage);
            BackgroundFlusher background = new BackgroundFlusher(flushes, stage);
            long end = buffer.insert(new byte[0], 0, 0, LogBufferTest.idle(LogBuffer.Room.class));

            Action ask = withoutThreads(() -> background.whenDurable(end));
            new Episodes(background).repeat("asking", () -> assertThrows(OutOfMemoryError.class, ask::run));

            AtomicReference<CompletableFuture<Long>> future = new AtomicReference<>();
            stage.start(() -> future.set(background.whenDurable(end)));
            stage.pass(Couriers.STALL_NANOS);
            assertEquals(end, future.get().getNow(null));
            background.close();
            stage.pass(Couriers.STALL_NANOS);
        }
    }

    private Action withoutThreads(Action call) {
        return () -> Steps.run(call, (step, target) -> {
            if (target.equals("start")) {
                refused.incrementAndGet();
                throw new OutOfMemoryError("unable to create native thread");
            }
        });
    }
}
