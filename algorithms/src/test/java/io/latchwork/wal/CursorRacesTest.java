package io.latchwork.wal;

import static io.latchwork.testing.Refusals.assertRefused;
import static io.latchwork.wal.Logs.text;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Parker;
import io.latchwork.testing.Background;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A cursor on records that end at 19, 38 and 57, in a log that does what the test says at each moment. */
class CursorRacesTest extends OnAWatchedDisk {
    private final Cursors cursors = new Cursors(0);
    private final StagedLog log = new StagedLog();
    private LogCursor cursor;

    @BeforeEach
    void openTheCursor() throws IOException {
        WrittenRecords.write(Files.createDirectory(disk.real), "one", "two", "six")
                .close();
        cursor = newCursor();
    }

    @Test
    void aReaderSleepsUntilThereIsARecordAndNoLongerThanItWasTold() throws Exception {
        assertRefused(TimeoutException.class, "no record after position 0", () -> cursor.next(Duration.ZERO));
        assertThrows(TimeoutException.class, () -> cursor.next(Duration.ofNanos(700)));
        assertEquals("one", text(cursor.next()));
        assertEquals(List.of("700 ns", "until woken"), log.sleeps);
        log.durable = 38;
        Thread.currentThread().interrupt();
        assertThrows(InterruptedException.class, cursor::next);
        assertEquals("two", text(cursor.next(Duration.ZERO)));
        assertNull(cursor.poll());
        log.readOnly = true;
        assertRefused(IllegalStateException.class, "read-only and ends at 38", cursor::next);
        assertEquals("LogCursor[at 38]", cursor.toString());
        cursor.close();
        assertEquals("LogCursor[closed at 38]", cursor.toString());
        assertRefused(IllegalStateException.class, "closed", cursor::poll);
        disk.assertNothingIsOpen();
    }

    @Test
    void aRecordThatBecomesDurableJustBeforeTheLogFailsIsRead() throws IOException {
        log.failsAt = 19;
        assertEquals("one", text(cursor.poll()));
        assertRefused(IOException.class, "failed", cursor::poll);
        cursor.close();
    }

    @Test
    void aCloseWaitsForAReadAndWhateverWaitedWithItIsRefused() throws Exception {
        log.durable = 57;
        List<Background<?>> others = new ArrayList<>();
        disk.at("stream 0.wal", call -> {
            others.add(Background.call(cursor::read).asleep());
            others.add(Background.run(() -> cursor.seek(38)).asleep());
            others.add(Background.run(cursor::close).asleep());
        });
        assertEquals("one", text(cursor.poll()));
        assertInstanceOf(IllegalStateException.class, others.get(0).thrown());
        assertInstanceOf(IllegalStateException.class, others.get(1).thrown());
        others.get(2).result();
        disk.assertNothingIsOpen();
    }

    @Test
    void aCloseInTheMiddleOfAReadLeavesNoFileOpen() throws Exception {
        log.durable = 57;
        List<Background<?>> closer = new ArrayList<>();
        cursor.seek(38);
        disk.at("stream 0.wal", call -> closer.add(Background.run(cursor::close).asleep()));
        assertEquals("six", text(cursor.poll()));
        closer.get(0).result();
        disk.assertNothingIsOpen();
    }

    @Test
    void everyOpenCursorHoldsTheLogBackAndIsClosedWithIt() throws IOException {
        log.durable = 57;
        LogCursor second = newCursor();
        LogCursor third = newCursor();
        cursor.seek(38);
        second.seek(19);
        assertRefused(IllegalArgumentException.class, "inside the one from 19 to 38", () -> third.seek(20));
        assertEquals(0, cursors.moveStartTo(57));
        third.close();
        assertEquals(List.of(19L, 57L), List.of(cursors.moveStartTo(57), cursors.start()));
        cursors.close();
        assertThrows(IllegalStateException.class, cursor::poll);
        assertThrows(IllegalStateException.class, second::poll);
        assertThrows(IllegalStateException.class, this::newCursor);
        disk.assertNothingIsOpen();
    }

    private LogCursor newCursor() {
        Segments segments = new Segments(disk.directory, WrittenRecords.SEGMENT);
        return cursors.openAtStart(
                start -> new LogCursor(log, cursors, new RecordReader(segments, WrittenRecords.FRAMES, start), log));
    }

    /** A timed sleep lasts its time, and any other until the first record is durable. */
    private static final class StagedLog implements LogCursor.Source, Parker {
        final List<String> sleeps = new ArrayList<>();
        long durable;
        long failsAt;
        boolean readOnly;
        private long now = Long.MAX_VALUE - 1;
        private int looks;

        @Override
        public long durable() {
            assertTrue(looks++ < 100, "the reader spins");
            return durable;
        }

        @Override
        public void refuseIfFailed() throws IOException {
            if (failsAt > 0) {
                durable = failsAt;
                throw new IOException("failed");
            }
        }

        @Override
        public boolean canGrow() {
            return !readOnly;
        }

        @Override
        public void park(Object blocker) {
            sleeps.add("until woken");
            durable = Math.max(durable, 19);
        }

        @Override
        public void parkNanos(Object blocker, long nanos) {
            sleeps.add(nanos + " ns");
            now += nanos;
        }

        @Override
        public void unpark(Thread thread) {}

        @Override
        public long nanoTime() {
            return now;
        }
    }
}
