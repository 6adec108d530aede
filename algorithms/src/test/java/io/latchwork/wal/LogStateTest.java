package io.latchwork.wal;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background;
import io.latchwork.testing.Background.Action;
import io.latchwork.testing.Episodes;
import io.latchwork.testing.Misuses;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What must leave a log as it was. */
class LogStateTest {
    private static final int SEGMENT = 256;
    private static final int[][] ORDERS = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    private static final String POSITIONS = """
            LogBuffer.reserved LogBuffer.freed LogBuffer.ring Flushes.durable BackgroundFlusher.highest Cursors.start
            SegmentStock.provided SegmentStock.stocked Control.start SegmentWriter.fileNumber OpenFile.pointer OpenFile.path
            SegmentWriter.olderWitness SegmentWriter.newerWitness Slot.header
            """;

    private final WriteAheadLog.Builder builder =
            WriteAheadLog.builder().segmentBytes(SEGMENT).bufferBytes(128);

    @TempDir
    Path directory;

    @Test
    void misuseChangesNothing() throws Exception {
        new Misuses(builder, directory).given(directory).sweepArguments(builder);
        WriteAheadLog log = builder.open(directory);
        LogCursor cursor = log.cursor();
        Misuses misuses = watching(log, cursor);
        try (log) {
            long discarded = log.append(new byte[10]);
            log.discardBefore(log.append(new byte[10]));
            log.awaitDurable(log.append(new byte[SEGMENT]));
            long insideARecord = log.end() - 1;
            for (int unflushed = 0; unflushed < 2; unflushed++) {
                long beyond = log.end() + 1;
                misuses.sweepArguments(log);
                misuses.sweepArguments(cursor);
                misuses.refuse(
                        () -> log.append(new byte[4], 1, 4),
                        () -> log.awaitDurable(beyond),
                        () -> log.tryAwaitDurable(beyond),
                        () -> log.whenDurable(beyond).join(),
                        () -> log.cursor(beyond),
                        () -> log.cursor(discarded),
                        () -> log.cursor(insideARecord),
                        () -> log.replay(insideARecord, (end, record) -> {}),
                        () -> log.discardBefore(beyond),
                        () -> log.discardBefore(insideARecord),
                        () -> builder.open(directory),
                        () -> WriteAheadLog.openReadOnly(directory));
                log.append(new byte[10]);
            }
            try (LogCursor busy = log.cursor(log.end())) {
                Background<?> reader = Background.waiting(busy::next);
                misuses.sweepCalls(busy, "close");
                log.awaitDurable(log.append(new byte[10]));
                reader.result();
            }
        }
        misuses.sweepCalls(cursor);
        misuses.sweepCalls(
                log, "awaitDurable", "awaitDurableInterruptibly", "tryAwaitDurable"); // these succeed, and count

        try (WriteAheadLog readOnly = WriteAheadLog.openReadOnly(directory);
                LogCursor atTheEnd = readOnly.cursor(readOnly.end())) {
            watching(readOnly, atTheEnd).sweepCalls(readOnly, "close", "cursor");
            watching(readOnly, atTheEnd).refuse(atTheEnd::next);
        }
    }

    @Test
    void repeatedWorkLeavesNothingBehind() throws Exception {
        try (WriteAheadLog log = builder.open(directory)) {
            Episodes episodes = episodesOf(log);
            for (int bytes : new int[] {100, 2 * SEGMENT}) {
                episodes.repeat("records that are replayed and discarded", () -> {
                    for (int record = 0; record < 3; record++) {
                        log.append(new byte[bytes]);
                    }
                    log.awaitDurable(log.end());
                    assertThrows(
                            IOException.class,
                            () -> log.replay(log.start(), (end, record) -> {
                                throw new IOException("the consumer failed");
                            }));
                    log.discardBefore(log.end());
                });
            }
            episodes.repeatWaits(
                    "cursors", () -> () -> log.awaitDurable(log.append(new byte[1])), (waiter, timeout) -> {
                        try (LogCursor cursor = log.cursor(log.end())) {
                            cursor.next(timeout);
                        }
                    });
        }
    }

    @Test
    void couriersLeaveNothingBehindInWhateverOrderTheyGo() throws Exception {
        try (Stage stage = new Stage()) {
            builder.parker = stage;
            WriteAheadLog log = builder.segmentBytes(1 << 12).open(directory);
            try {
                for (int[] order : ORDERS) {
                    episodesOf(log).repeat("three dependants that block", () -> {
                        List<Action> releases = List.of(block(log, stage), block(log, stage), block(log, stage));
                        for (int next : order) {
                            releases.get(next).run();
                        }
                        stage.pass(Couriers.STALL_NANOS);
                    });
                }
            } finally {
                Background<?> closing = Background.run(log::close);
                while (!closing.isDone()) {
                    stage.pass(Couriers.STALL_NANOS);
                }
                closing.result();
            }
        }
    }

    /** Has a dependant of a new future block a courier, and returns what releases it. */
    private static Action block(WriteAheadLog log, Stage stage) {
        AtomicReference<Thread> courier = new AtomicReference<>();
        AtomicBoolean released = new AtomicBoolean();
        stage.start(() -> {
            CompletableFuture<Void> unused = log.whenDurable(log.append(new byte[1]))
                    .thenRun(() -> {
                        courier.set(Thread.currentThread());
                        while (!released.get()) {
                            stage.park(released);
                        }
                    });
        });
        for (int looks = 0; courier.get() == null; looks++) {
            assertTrue(looks < 10, "no courier came");
            stage.pass(Couriers.STALL_NANOS);
        }
        return () -> {
            released.set(true);
            stage.unpark(courier.get());
            stage.run();
        };
    }

    private Misuses watching(WriteAheadLog log, LogCursor cursor) {
        return new Misuses(log, cursor, directory).given((WriteAheadLog.RecordConsumer) (end, record) -> {});
    }

    private static Episodes episodesOf(WriteAheadLog log) {
        return new Episodes(log)
                .ignoring(POSITIONS)
                .ignoring(Episodes.CHANCE_CONTENTION)
                .ignoring(Episodes.ADAPTIVE_DELAY);
    }
}
