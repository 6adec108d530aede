package io.latchwork.wal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background;
import io.latchwork.testing.Fault;
import io.latchwork.testing.Rewritten;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A call that is short of stack overflows before it has changed anything. */
@ExtendWith(Rewritten.class)
@SuppressWarnings("FutureReturnValueIgnored") // only asking for one matters
class HeadroomAtEntryTest {
    private final Stage stage = new Stage(); // which fails a call that would wait for the victim

    @Test
    void anAppendLeavesNoRecordAndHoldsUpNoFlush(@TempDir Path scratch) throws Exception {
        try (WriteAheadLog log = open(scratch)) {
            Fault.FULL_STACK.atEachPoint(victim -> {
                long end = log.end();
                if (victim.run(() -> Logs.append(log, "struck")) != null) {
                    assertEquals(end, log.end());
                }
                assertTrue(log.tryAwaitDurable(Logs.append(log, "next")));
            });
        }
    }

    @Test
    void askingForAFutureHoldsUpNoLaterOne(@TempDir Path scratch) throws Exception {
        try (stage) {
            WriteAheadLog log = open(scratch);
            stage.start(() -> log.whenDurable(Logs.append(log, "starts the threads")));
            Fault.FULL_STACK.atEachPoint(victim -> {
                stage.pass(Couriers.STALL_NANOS);
                long end = Logs.append(log, "next");
                victim.run(() -> log.whenDurable(end));
                CompletableFuture<Long> later = log.whenDurable(end);
                stage.run();
                assertEquals(end, later.getNow(null));
            });
            Background<?> closer = Background.run(log::close).asleep();
            stage.pass(Couriers.STALL_NANOS);
            closer.result();
        }
    }

    @Test
    void aCursorCanStillReadItsRecord(@TempDir Path scratch) throws Exception {
        try (WriteAheadLog log = open(scratch)) {
            Logs.commit(log, "first");
            Fault.FULL_STACK.atEachPoint(victim -> readsIfStruck(log.cursor(), cursor -> victim.run(cursor::poll)));
            Fault.FULL_STACK.atEachPoint(victim -> readsIfStruck(log.cursor(), cursor -> victim.run(cursor::close)));
        }
    }

    @Test
    void aCallerThatCanOpenACursorCanCloseIt(@TempDir Path scratch) throws Exception {
        try (WriteAheadLog log = open(scratch)) {
            Logs.appendAll(log, Logs.quarters(0, 5));
            Fault.FULL_STACK.atEachPoint(victim -> victim.run(() -> log.cursor().close()));
            log.discardBefore(log.end());
            assertFalse(Files.exists(Logs.segment(scratch.resolve("log"), 0)), "a cursor was left open");
        }
    }

    @Test
    void aReplayThatHasBegunHasRoomForAConsumerThatCommits(@TempDir Path scratch) throws Exception {
        try (WriteAheadLog log = open(scratch)) {
            Fault.FULL_STACK.atEachPoint(victim -> {
                long from = log.end();
                long end = Logs.commit(log, "do");
                WriteAheadLog.RecordConsumer redo = (at, record) -> log.awaitDurable(log.append(record));
                if (victim.run(() -> log.replay(from, redo)) != null) {
                    assertEquals(end, log.end());
                }
            });
        }
    }

    @Test
    void aCloseLeavesTheLogOpen(@TempDir Path scratch) throws Exception {
        Fault.FULL_STACK.atEachPoint(victim -> {
            try (WriteAheadLog log = open(scratch)) {
                if (victim.run(log::close) != null) {
                    assertTrue(log.tryAwaitDurable(Logs.append(log, "next")));
                }
            }
        });
    }

    private interface Attempt {
        Throwable on(LogCursor cursor) throws InterruptedException;
    }

    private static void readsIfStruck(LogCursor cursor, Attempt attempt) throws Exception {
        try (cursor) {
            if (attempt.on(cursor) != null) {
                assertEquals("first", Logs.text(cursor.poll()));
            }
        }
    }

    private WriteAheadLog open(Path scratch) throws IOException {
        WriteAheadLog.Builder builder = Logs.small().bufferBytes(2048);
        builder.parker = stage;
        return builder.open(new WatchedDisk(scratch).directory);
    }
}
