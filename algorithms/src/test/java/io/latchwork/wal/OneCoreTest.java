package io.latchwork.wal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.testing.OtherJvm;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** On one core the spin count is zero, which the other tests never see on a larger machine. */
class OneCoreTest {
    @Test
    void aFutureIsKeptAndTheThreadsThenSleepAsTheyDoHere() throws IOException {
        assertEquals(16, new Client().commit());
        assertEquals("16", OtherJvm.output(Client.class, "-XX:ActiveProcessorCount=1", "-XX:TieredStopAtLevel=1"));
    }

    /** The sync takes time, so the flusher expects its caller back. The stage fails if it spins until then. */
    static final class Client implements Device {
        private final Stage stage = new Stage();

        public static void main(String[] arguments) throws IOException {
            System.out.println(new Client().commit());
        }

        Long commit() throws IOException {
            LogBuffer buffer = new LogBuffer(0, 64, 1, WrittenRecords.FRAMES, stage);
            Flushes flushes = new Flushes(buffer, this, () -> {}, "log", stage);
            BackgroundFlusher background = new BackgroundFlusher(flushes, stage);
            long end = buffer.insert(new byte[0], 0, 0, LogBufferTest.idle(LogBuffer.Room.class));
            AtomicReference<CompletableFuture<Long>> future = new AtomicReference<>();
            stage.start(() -> future.set(background.whenDurable(end)));
            Long kept = future.get().getNow(null);
            background.close();
            stage.pass(Couriers.STALL_NANOS);
            return kept;
        }

        @Override
        public void write(long position, byte[] bytes, int offset, int length) {}

        @Override
        public void sync(long end) {
            stage.moveTheClock(40_000_000);
        }
    }
}
