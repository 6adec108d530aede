package io.latchwork.wal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Fault;
import io.latchwork.testing.Rewritten;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** An error stands in here for the failures that real files cannot be made to have: of a seek, a read or a close. */
@ExtendWith(Rewritten.class)
@SuppressWarnings("FutureReturnValueIgnored") // the victim only asks for one
class ErrorsTest {
    @Test
    void aRecoveryThatFailsToReadLeavesNoFileOpen(@TempDir Path scratch) throws Exception {
        WatchedDisk disk = new WatchedDisk(scratch);
        try (LogDirectory directory = LogDirectory.open(disk.real, true, 32)) {
            Files.write(Logs.segment(disk.real, 0), new byte[32]);
            Fault.ONE_ALLOCATION.atEachPoint(victim -> {
                int open = disk.openFiles().size();
                victim.run(() -> Recovery.of(directory));
                if (victim.toString().matches("(?s).*(SmallFiles.read|RecordReader.load)\\(.*")) {
                    assertTrue(disk.openFiles().size() <= open, "a file is left open");
                }
            });
        }
    }

    @Test
    void aCloseThatFailsForOneDescriptorClosesTheOther(@TempDir Path scratch) throws Exception {
        Path path = Files.createDirectory(scratch.resolve("log")).resolve("file");
        WatchedDisk disk = new WatchedDisk(scratch);
        Fault.ONE_ALLOCATION.atEachPoint(victim -> {
            OpenFile file = OpenFile.create(path);
            victim.run(file::close);
            assertTrue(disk.openFiles().size() <= 1, "both are left open");
            file.close();
        });
    }

    /** The header lies in two segments, so after the look at it the read has to go back. */
    @Test
    void aReadThatFailsCanBeRepeated(@TempDir Path directory) throws Exception {
        try (RecordReader first = WrittenRecords.write(directory, "fourteen bytes", "the second")) {
            Fault.ONE_ALLOCATION.atEachPoint(victim -> {
                try (RecordReader reader = first.at(30)) {
                    assertTrue(reader.isAtRecord(56));
                    if (victim.run(() -> reader.next(56)) != null) {
                        assertEquals("the second", Logs.text(reader.next(56)));
                    }
                }
            });
        }
    }

    @Test
    void aFirstFutureThatCannotStartItsThreadsLeavesNoneBehind() throws Exception {
        Fault.ONE_ALLOCATION.atEachPoint(victim -> {
            Stage stage = new Stage();
            LogBuffer buffer = new LogBuffer(0, 64, 1, WrittenRecords.FRAMES, stage);
            Flushes flushes = new Flushes(buffer, LogBufferTest.idle(Device.class), () -> {}, "log", stage);
            BackgroundFlusher background = new BackgroundFlusher(flushes, stage);
            long end = buffer.insert(new byte[0], 0, 0, LogBufferTest.idle(LogBuffer.Room.class));
            stage.start(() -> victim.run(() -> background.whenDurable(end)));
            background.close();
            stage.pass(Couriers.STALL_NANOS);
            assertEquals(List.of(), stage.threads());
        });
    }

    @Test
    void theFutureAfterOneThatCouldNotStartItsThreadsIsKept() throws Exception {
        Fault.ONE_ALLOCATION.atEachPoint(victim -> {
            try (Stage stage = new Stage()) {
                stage.moveTheClock(Long.MIN_VALUE / 2);
                LogBuffer buffer = new LogBuffer(0, 64, 1, WrittenRecords.FRAMES, stage);
                Flushes flushes = new Flushes(buffer, LogBufferTest.idle(Device.class), () -> {}, "log", stage);
                BackgroundFlusher background = new BackgroundFlusher(flushes, stage);
                long end = buffer.insert(new byte[0], 0, 0, LogBufferTest.idle(LogBuffer.Room.class));
                AtomicReference<CompletableFuture<Long>> second = new AtomicReference<>();
                stage.start(() -> {
                    victim.run(() -> background.whenDurable(end));
                    second.set(background.whenDurable(end));
                });
                assertEquals(end, second.get().getNow(null));
                background.close();
                stage.pass(Couriers.STALL_NANOS);
            }
        });
    }
}
