package io.latchwork.transactions;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Stopwatch;
import io.latchwork.testing.HandClock;
import io.latchwork.transactions.Transactions.Client;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each ticker is held at its second reading of the clock until the test lets it go, and then hurries to its end. */
class AgeClockTest extends InMemory {
    private static final long BUSY = Duration.ofMillis(90).toNanos();
    private static final long CALM = Duration.ofMillis(110).toNanos();

    private final HandClock clock = HandClock.showing(Duration.ofHours(1));
    private final AgeClock ages = new AgeClock(new Stopwatch(clock));
    private final List<Thread> ofOtherTests = allTickers();
    private final List<Long> ticks = new CopyOnWriteArrayList<>();
    private final Semaphore mayGoOn = new Semaphore(0);

    AgeClockTest() {
        clock.afterEachReading(() -> {
            if (isTicker(Thread.currentThread())) {
                ticks.add(System.nanoTime());
                assertTrue(ticks.size() < 200, "the ticker does not end");
                if (ticks.size() == 2) {
                    mayGoOn.acquire();
                }
                if (ticks.size() > 4) {
                    LockSupport.unpark(Thread.currentThread());
                }
            }
        });
    }

    @AfterEach
    void endTheTickers() throws InterruptedException {
        for (Thread ticker : tickers()) {
            mayGoOn.release();
            ticker.join();
        }
    }

    @Test
    void clientsReadTheLastTickForASecondAndThenTheClockAgain() throws InterruptedException {
        long start = ages.exact();
        Thread client = new Thread(() -> ages.noteBatch(BUSY));
        client.setDaemon(false); // or the ticker would inherit that
        client.start();
        client.join();
        Thread ticker = awaitSecondTick();
        assertTrue(ticker.isDaemon());
        clock.pass(Duration.ofNanos(5));
        assertEquals(List.of(start, start + 5), List.of(ages.recent(), ages.exact()));
        ages.noteBatch(BUSY);
        assertEquals(List.of(ticker), tickers());

        endTheTickers();
        assertEquals(100, ticks.size(), "a second has so many ticks of 10 ms");
        assertTrue(ticks.get(4) - ticks.get(2) >= Duration.ofMillis(10).toNanos(), "it must sleep between ticks");
        clock.pass(Duration.ofNanos(5));
        assertEquals(start + 10, ages.recent());

        ticks.clear();
        ages.noteBatch(BUSY);
        assertNotSame(ticker, awaitSecondTick());
    }

    @Test
    void aCalmClientOrAStoppedClockStartsNoThread() {
        for (long nanos : new long[] {CALM, 0, -1}) {
            ages.noteBatch(nanos);
            assertEquals(List.of(), tickers());
        }
    }

    @Test
    void aClientIsJudgedByItsLatestTransactions() throws IOException {
        Client<String> client = timedBy(clock).connect("busy");
        beginBatch(client, CALM);
        beginBatch(client, CALM);
        assertEquals(List.of(), tickers());
        beginBatch(client, BUSY);
        assertEquals(1, tickers().size());
    }

    private void beginBatch(Client<String> client, long nanos) throws IOException {
        Duration each = Duration.ofNanos(nanos / AgeClock.BATCH);
        for (int count = 0; count < AgeClock.BATCH; count++) {
            clock.pass(each);
            client.begin().close();
        }
    }

    private Thread awaitSecondTick() {
        assertEquals(1, tickers().size());
        Thread ticker = tickers().get(0);
        while (!mayGoOn.hasQueuedThreads()) {
            assertTrue(ticker.isAlive());
            LockSupport.parkNanos(1_000_000);
        }
        return ticker;
    }

    private List<Thread> tickers() {
        return allTickers().stream()
                .filter(each -> !ofOtherTests.contains(each))
                .toList();
    }

    private static List<Thread> allTickers() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(AgeClockTest::isTicker)
                .toList();
    }

    private static boolean isTicker(Thread thread) {
        return thread.getName().equals("latchwork age clock");
    }
}
