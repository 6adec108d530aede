package io.latchwork.wal;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Parker;
import io.latchwork.testing.Background;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** What other threads see in the middle of a flush. */
class FlushesTest extends OnAWatchedDisk {
    private final List<Background<?>> others = new ArrayList<>();

    @Test
    void everyFormOfWaitFlushesOrGivesUpBehindAnothersFlush() throws Exception {
        WriteAheadLog log = openWith(1);
        assertTrue(log.tryAwaitDurable(Logs.append(log, "one")));
        assertEquals(log.end(), log.durablePosition());
        log.awaitDurableInterruptibly(Logs.append(log, "two"));
        assertEquals(log.end(), log.durablePosition());
        log.awaitDurable(Logs.append(log, "six"), Duration.ZERO);
        assertEquals(log.end(), log.durablePosition());
        long end = Logs.append(log, "ten");
        disk.at("sync 0.wal", call -> {
            assertFalse(Background.call(() -> log.tryAwaitDurable(end)).result());
            Background.run(() -> assertThrows(TimeoutException.class, () -> log.awaitDurable(end, Duration.ZERO)))
                    .result();
            others.add(Background.run(() -> log.append(new byte[2040 - 16])));
            others.get(0).result();
            others.add(Background.run(() -> log.append(new byte[0])).asleep());
            assertEquals(1, log.statistics().fullBufferWaits(), "a wait counts from its beginning");
        });
        log.awaitDurable(end);
        others.get(1).result();
        assertFalse(log.statistics().flushes().waitTime().isZero());
        log.close();
    }

    @Test
    void aWaitThatGivesUpNeverDeniesWhatCursorsHaveBeenShown() throws Exception {
        Flushes[] flushes = new Flushes[1];
        flushes[0] = oneRecord(Parker.system(), () -> {
            Background<?> other = Background.run(() -> {
                assertTrue(flushes[0].tryAwait(16));
                flushes[0].await(16, Duration.ZERO);
            });
            others.add(other);
            assertDoesNotThrow(() -> other.result());
        });
        flushes[0].finish(16);
        assertEquals(1, others.size());
    }

    @Test
    @SuppressWarnings("deprecation") // JDK 17 has no threadId
    void finishingWaitsForAnothersFlushEvenWithNoMemoryToQueue() throws Exception {
        Thread leader = Thread.currentThread();
        Parker withoutMemory = (Parker) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Parker.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("needsCarrier") && !leader.equals(Thread.currentThread())) {
                        throw new OutOfMemoryError("planted where a waiter is made");
                    }
                    return method.invoke(Parker.system(), arguments);
                });
        Flushes[] flushes = new Flushes[1];
        flushes[0] = oneRecord(withoutMemory, () -> {
            Background<?> other = Background.run(() -> flushes[0].finish(16));
            others.add(other);
            // It polls, and nothing else shows that it has begun to.
            while (!other.isDone()
                    && ManagementFactory.getThreadMXBean()
                                    .getThreadCpuTime(other.thread().getId())
                            < 10_000_000) {
                LockSupport.parkNanos(1_000_000);
            }
            assertFalse(other.isDone());
        });
        flushes[0].finish(16);
        others.get(0).result();
    }

    private static Flushes oneRecord(Parker parker, Runnable afterFlush) throws IOException {
        LogBuffer buffer = new LogBuffer(0, 64, 1, WrittenRecords.FRAMES, parker);
        Flushes flushes = new Flushes(buffer, LogBufferTest.idle(Device.class), afterFlush, "log", parker);
        buffer.insert(new byte[0], 0, 0, LogBufferTest.idle(LogBuffer.Room.class));
        return flushes;
    }
}
