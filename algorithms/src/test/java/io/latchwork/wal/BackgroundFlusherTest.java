package io.latchwork.wal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The log's own threads, on a clock that the test moves. Each record takes 16 bytes. */
class BackgroundFlusherTest extends OnAWatchedDisk {
    private static final long MILLISECOND = 1_000_000;

    @AutoClose
    private final Stage stage = new Stage();

    private final List<Long> syncs = new CopyOnWriteArrayList<>();
    private final List<CompletableFuture<Long>> futures = new ArrayList<>();
    private volatile long syncNanos;
    private volatile IOException failure;
    private WriteAheadLog log;

    @Test
    void twoDaemonsSleepWhileThereIsNothingToDoAndEndWithTheLog() throws Exception {
        begin(0);
        for (int round = 1; round <= 3; round++) {
            assertEquals(16L * round, futures.get(round - 1).getNow(null));
            stage.pass(MILLISECOND);
            assertFalse(stage.someoneHasATimeout());
            assertEquals(
                    List.of("latchwork-wal-courier true", "latchwork-wal-flusher true"),
                    stage.threads().stream()
                            .map(thread -> thread.getName() + " " + thread.isDaemon())
                            .sorted()
                            .toList());
            stage.threads().forEach(Thread::interrupt);
            promise(1);
        }
        assertEquals(64, log.whenDurable(64).getNow(null));
        assertEquals(4, log.statistics().futures());
        close().result();
    }

    @Test
    void aFlushWaitsForTheLastOnesCallersButOnlyForThreeQuartersOfItsTime() throws Exception {
        begin(40 * MILLISECOND);
        promise(2);
        stage.pass(40 * MILLISECOND);
        assertEquals(List.of(16L), syncs);
        promise(1);
        assertEquals(List.of(16L, 64L), syncs);
        stage.pass(40 * MILLISECOND);
        promise(2);
        assertEquals(2, syncs.size(), "one of three is not back");
        promise(1);
        assertEquals(List.of(16L, 64L, 112L), syncs);
        stage.pass(40 * MILLISECOND);
        promise(1);
        stage.pass(30 * MILLISECOND - 1);
        assertEquals(3, syncs.size());
        stage.pass(1);
        assertEquals(List.of(16L, 64L, 112L, 128L), syncs);
        stage.pass(40 * MILLISECOND);
        assertTrue(futures.stream().allMatch(CompletableFuture::isDone));
        close().result();
    }

    @Test
    void closeEndsTheWaitForCompanyAndOutlastsAnInterrupt() throws Exception {
        begin(40 * MILLISECOND);
        promise(1);
        stage.pass(40 * MILLISECOND);
        syncNanos = 0;
        log.awaitDurable(32);
        assertFalse(futures.get(1).isDone());
        Background<Boolean> closer = Background.run(log::close).asleep();
        closer.thread().interrupt();
        closer.asleep();
        stage.run();
        assertEquals(32, futures.get(1).getNow(null));
        stage.pass(MILLISECOND);
        assertEquals(List.of(), stage.threads());
        assertTrue(closer.result(), "the interrupt flag is kept");
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored") // it cannot fail
    void aFutureBehindABlockedDependantIsKeptEvenWhileTheLogCloses() throws Exception {
        begin(0);
        long end = log.append(new byte[0]);
        log.whenDurable(end).thenRun(() -> stage.parkNanos(this, 50 * MILLISECOND));
        CompletableFuture<Long> behind = log.whenDurable(end);
        stage.run();
        Background<?> closer = Background.run(log::close).asleep();
        for (int i = 0; i < 4; i++) {
            stage.pass(MILLISECOND);
        }
        assertEquals(end, behind.getNow(null));
        assertEquals(1, stage.threads().size(), "only the dependant's thread is left");
        closer.result();
        stage.pass(50 * MILLISECOND);
        assertEquals(List.of(), stage.threads());
    }

    @Test
    void aFailureReachesOnlyTheFuturesPastTheDurablePosition() throws Exception {
        begin(0);
        CompletableFuture<Long> kept = log.whenDurable(log.append(new byte[0]));
        log.awaitDurable(32);
        CompletableFuture<Long> lost = log.whenDurable(log.append(new byte[0]));
        failure = new IOException("the disk is gone");
        stage.run();
        assertEquals(32, kept.getNow(null));
        assertFailed(lost);
        close().thrown();
        assertEquals(32, log.whenDurable(32).getNow(null));
        assertFailed(log.whenDurable(33));
    }

    @Test
    void theFirstFutureIsKeptWhereverTheClockStarts() throws Exception {
        stage.moveTheClock(Long.MIN_VALUE / 2);
        begin(0);
        assertEquals(16, futures.get(0).getNow(null));
        close().result();
    }

    @Test
    void theThreadsAreDaemonsEvenIfTheirStarterIsNot() throws Exception {
        FutureTask<Thread> start = new FutureTask<>(() -> Couriers.startDaemon("idle", () -> {}));
        Thread starter = new Thread(start);
        starter.setDaemon(false);
        starter.start();
        assertTrue(start.get().isDaemon());
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored") // they only make up the last flush's callers
    void aFutureWakesTheThreadEvenIfTheLastFlushesOtherCallersStayAway() throws Exception {
        begin(0);
        long end = log.append(new byte[0]);
        log.whenDurable(end);
        log.whenDurable(end);
        stage.run();
        stage.pass(MILLISECOND);
        promise(1);
        assertEquals(48, futures.get(1).getNow(null));
        close().result();
    }

    private void assertFailed(CompletableFuture<Long> future) {
        assertSame(
                failure,
                assertThrows(CompletionException.class, () -> future.getNow(null))
                        .getCause()
                        .getCause());
    }

    /** Opens the log, and starts its threads with a first future. */
    private void begin(long nanosPerSync) throws IOException {
        syncNanos = nanosPerSync;
        WriteAheadLog.Builder builder = Logs.small();
        builder.parker = stage;
        builder.device = files -> new Device() {
            @Override
            public void write(long position, byte[] bytes, int offset, int length) {}

            @Override
            public void sync(long end) throws IOException {
                syncs.add(end);
                for (long over = stage.nanoTime() + syncNanos; stage.nanoTime() < over; ) {
                    stage.parkNanos(this, over - stage.nanoTime());
                }
                if (failure != null) {
                    throw failure;
                }
            }
        };
        log = builder.open(disk.directory);
        promise(1);
    }

    private void promise(int count) {
        for (int i = 0; i < count; i++) {
            stage.start(() -> futures.add(log.whenDurable(log.append(new byte[0]))));
        }
    }

    private Background<?> close() {
        Background<?> closer = Background.run(log::close).asleep();
        stage.pass(MILLISECOND);
        assertEquals(List.of(), stage.threads());
        return closer;
    }
}
