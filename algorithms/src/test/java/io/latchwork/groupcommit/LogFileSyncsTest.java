package io.latchwork.groupcommit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background;
import io.latchwork.testing.Background.Action;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** A sync claims only what recovery would find, whatever it overlaps with and whatever has failed before it. */
class LogFileSyncsTest {
    private static final int SIZE = 100_000;

    private final IOException fault = new IOException("injected");

    @Test
    void syncsThatWaitedForAnotherDoNotOverlookAMissingName() throws Exception {
        for (String stalled : List.of("sync", "look")) {
            for (int bufferBytes : List.of(0, 4)) {
                Disk disk = new Disk();
                LogFile log = new LogFile(disk, 0, new byte[bufferBytes]);
                append(log, 1);
                disk.nameIsMissing = true;
                disk.stallsOnce = stalled;
                List<Background<?>> calls =
                        List.<Action>of(log::sync, log::sync, () -> log.preallocate(0), log::sync).stream()
                                .<Background<?>>map(Background::waiting)
                                .toList();
                disk.stall.release();
                for (Background<?> call : calls) {
                    assertSame(fault, call.thrown());
                }
                assertSame(fault, assertThrows(IOException.class, log::sync));
                disk.nameIsMissing = false;
                syncAndCheck(log, disk);
            }
        }
    }

    @Test
    void syncsThatWaitedForAnotherCoverWhatWasAppendedMeanwhile() throws Exception {
        for (String stalled : List.of("sync", "look")) {
            for (int bufferBytes : List.of(0, 4)) {
                Disk disk = new Disk();
                LogFile log = new LogFile(disk, 0, new byte[bufferBytes]);
                disk.stallsOnce = stalled;
                List<Background<?>> calls = new ArrayList<>();
                for (int length : List.of(1, 0, 1, 70_000, 0, 1)) {
                    append(log, length);
                    calls.add(Background.waiting(() -> syncAndCheck(log, disk)));
                }
                disk.stall.release();
                for (Background<?> call : calls) {
                    call.result();
                }
            }
        }
    }

    @Test
    void recordsOutliveAPreallocationThatStoppedAtAnyOfItsWrites() throws IOException {
        for (int room = 1000; room < SIZE; room += 8000) {
            for (int bufferBytes : List.of(0, 70_000)) {
                Disk disk = new Disk();
                LogFile log = new LogFile(disk, 0, new byte[bufferBytes]);
                append(log, 300);
                disk.room = room;
                assertSame(fault, assertThrows(IOException.class, () -> log.preallocate(SIZE)));
                append(log, 300);
                syncAndCheck(log, disk);
                disk.room = SIZE;
                append(log, 66_000);
                log.preallocate(SIZE);
                assertEquals(SIZE, disk.durable.length);
                append(log, 1);
                syncAndCheck(log, disk);
            }
        }
    }

    private static byte byteAt(long position) {
        return (byte) (position % 251 + 1);
    }

    private static void append(LogFile log, int length) throws IOException {
        byte[] record = new byte[length];
        for (int i = 0; i < length; i++) {
            record[i] = byteAt(log.position() + i);
        }
        log.append(record);
    }

    private static void syncAndCheck(LogFile log, Disk disk) throws IOException {
        long appended = log.position();
        long reached = log.sync();
        byte[] durable = disk.durable;
        int whole = 0;
        while (whole < durable.length && durable[whole] == byteAt(whole)) {
            whole++;
        }
        assertTrue(
                appended <= reached && reached <= whole,
                appended + " appended, " + reached + " claimed, " + whole + " durable");
    }

    /** A sync saves just what was written before it began. */
    private final class Disk implements Storage {
        final Semaphore stall = new Semaphore(0);
        volatile String stallsOnce = "";
        volatile boolean nameIsMissing;
        volatile int room = SIZE;
        volatile byte[] durable = {};
        private final AtomicBoolean syncing = new AtomicBoolean();
        private volatile byte[] written = {};

        @Override
        public void write(long position, byte[] bytes, int offset, int length) throws IOException {
            int fits = (int) Math.min(length, room - position);
            byte[] longer = Arrays.copyOf(written, Math.max(written.length, (int) position + fits));
            System.arraycopy(bytes, offset, longer, (int) position, fits);
            written = longer;
            if (fits < length) {
                throw fault;
            }
        }

        @Override
        public void sync() {
            assertFalse(syncing.getAndSet(true), "two syncs overlap");
            byte[] covered = written;
            stallIfAt("sync");
            durable = covered;
            syncing.set(false);
        }

        @Override
        public void requireInPlace(boolean lastChance) throws IOException {
            stallIfAt("look");
            if (nameIsMissing) {
                throw fault;
            }
        }

        @Override
        public void close() {}

        private void stallIfAt(String call) {
            if (call.equals(stallsOnce)) {
                stallsOnce = "";
                stall.acquireUninterruptibly();
            }
        }
    }
}
