package io.latchwork.wal;

import static io.latchwork.testing.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.latchwork.testing.Background;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** What is just allowed, what is just refused, and what the log then says. */
class LimitsTest extends OnAWatchedDisk {
    @Test
    void theSizesAtTheLimitsAreAllowed() {
        WriteAheadLog.Builder builder = WriteAheadLog.builder();
        assertSame(
                builder,
                builder.segmentBytes(32)
                        .segmentBytes(1 << 30)
                        .bufferBytes(32)
                        .bufferBytes(1 << 30)
                        .spareSegments(0));
    }

    @Test
    void positionsRunFromZeroToTheEnd() throws IOException {
        WriteAheadLog log = openWith(2);
        log.awaitDurable(0);
        log.discardBefore(64);
        Logs.append(log, "one");
        assertEquals("WriteAheadLog[" + disk.real + ", from 64 to 147, durable to 128]", log.toString());
        log.close();
        assertRefused(IllegalArgumentException.class, "past the end of the log, at 147", () -> log.whenDurable(148));
        assertRefused(IllegalArgumentException.class, "negative", () -> log.cursor(-1));
        assertRefused(IllegalArgumentException.class, "past the end", () -> log.cursor(148));
    }

    @Test
    void aPositionPastTheEndIsRefusedAndNotWaitedFor() throws IOException {
        WriteAheadLog.Builder builder = Logs.small();
        builder.parker = new Stage(); // which lets no thread of the test sleep
        try (WriteAheadLog log = builder.open(disk.directory)) {
            assertRefused(IllegalArgumentException.class, "past the end", () -> log.tryAwaitDurable(1));
        }
    }

    @Test
    void openingSaysWhatIsWrongWithTheDirectory() throws IOException {
        Files.createFile(disk.real);
        assertRefused(NotDirectoryException.class, "log", this::open);
        Files.delete(disk.real);
        openWith(1).close();
        Path control = disk.real.resolve("0.control");
        Files.delete(disk.real.resolve("0.durable"));
        assertRefused(IOException.class, "0.durable: missing from", this::open);
        Logs.flip(control, 11);
        Logs.cut(control, 12);
        assertRefused(IOException.class, "0.control: has format 17", this::open);
        Files.delete(control);
        assertRefused(IOException.class, "0.control: missing from", this::open);
        disk.assertNothingIsOpen();
    }

    @Test
    void aDamagedHeaderStillBeginsWhereARecordEnds() throws IOException {
        try (WriteAheadLog log = openWith(3)) {
            Logs.flip(segment(0), 66);
            assertRefused(IOException.class, "damaged", log.cursor(64)::poll);
        }
        disk.assertNothingIsOpen();
    }

    @Test
    void aReadOnlyLogHasNothingToWaitFor() throws IOException {
        openWith(0).close();
        try (WriteAheadLog log = WriteAheadLog.openReadOnly(disk.directory)) {
            assertInstanceOf(
                    IllegalStateException.class,
                    Background.call(log.cursor()::next).thrown());
        }
    }
}
