package io.latchwork.wal;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a {@link WatchedDisk}. */
abstract class OnAWatchedDisk {
    WatchedDisk disk;

    @BeforeEach
    void makeTheDisk(@TempDir Path scratch) throws IOException {
        disk = new WatchedDisk(scratch);
    }

    WriteAheadLog open() throws IOException {
        return Logs.small().bufferBytes(2048).open(disk.directory);
    }

    /** Opens a new log with so many durable {@linkplain Logs#quarter quarters}, and forgets the calls so far. */
    WriteAheadLog openWith(int quarters) throws IOException {
        WriteAheadLog log = open();
        Logs.appendAll(log, Logs.quarters(0, quarters));
        log.awaitDurable(log.end());
        disk.calls("");
        return log;
    }

    Path segment(long number) {
        return Logs.segment(disk.real, number);
    }
}
