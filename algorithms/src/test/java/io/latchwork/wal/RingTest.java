package io.latchwork.wal;

import static io.latchwork.testing.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A {@link LogBuffer} of 64 bytes. The test takes the steps of other threads from inside the buffer's calls. */
class RingTest {
    private interface Step {
        void take() throws IOException;
    }

    @AutoClose
    private final Stage stage = new Stage();

    private final LogBuffer buffer = new LogBuffer(0, 64, 2, WrittenRecords.FRAMES, stage);
    private final Surroundings around = new Surroundings();
    private final NavigableMap<Long, String> appended = new TreeMap<>();

    @Test
    void aRecordThatFitsWaitsOnlyForTheRoomThatItNeedsAndIsNotCopiedElsewhere() throws IOException {
        for (int size : new int[] {20, 44, 17, 64, 30, 30, 50, 16}) {
            append(size);
        }
        assertEquals(List.of(17L, 81L, 111L, 191L, 207L), around.awaited);
        assertAllIsWritten();
        assertEquals(1, around.arrays.size());
    }

    @Test
    void aRecordThatIsLargerThanTheRingNeedsRoomOnlyForItsStart() throws IOException {
        for (int size : new int[] {64, 65, 20, 100, 70}) {
            append(size);
        }
        assertEquals(List.of(85L, 185L), around.awaited);
        assertAllIsWritten();
    }

    @Test
    void aRecordThatOthersKeepOutBypassesTheRingAndKeepsItsPlace() throws IOException {
        append(60);
        around.next.put("drained", () -> {
            append(60);
            around.next.put("provide", this::drain);
        });
        append(20);
        append(17);
        append(70);
        assertEquals(List.of(16L), around.awaited);
        assertAllIsWritten();
    }

    @Test
    void anAppendThatIsOvertakenStartsAgainUnlessTheBufferHasBeenSealed() throws IOException {
        around.next.put("provide", () -> append(17));
        assertEquals(37, append(20));
        around.next.put("provide", () -> assertEquals(37, buffer.seal()));
        assertRefused(IllegalStateException.class, "closed", () -> append(20));
        assertEquals(37, buffer.seal());
        assertAllIsWritten();
    }

    @Test
    void bytesAreNotFreeUntilTheyHaveBeenWritten() throws IOException {
        append(60);
        around.next.put("write", () -> {
            around.next.put("wait", () -> {
                throw new IOException("it would wait");
            });
            assertRefused(IOException.class, "it would wait", () -> append(30));
        });
        assertAllIsWritten();
    }

    @Test
    void aFlusherThatFallsAsleepDuringAnAppendIsWokenByItAndKeepsAnInterrupt() throws Exception {
        for (boolean interrupted : List.of(true, false)) {
            FutureTask<List<Object>> flush = new FutureTask<>(() -> {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
                return List.of(buffer.drain(buffer.end() + 20, around), Thread.interrupted());
            });
            around.next.put("provide", () -> stage.start(flush::run));
            long end = append(20);
            stage.run();
            assertTrue(flush.isDone(), "the flusher sleeps on");
            assertEquals(List.of(end, interrupted), flush.get());
        }
    }

    @Test
    void aFlusherDoesNotPassAHoleThatIsLeftWhileItSleeps() throws Exception {
        FutureTask<IOException> flush =
                new FutureTask<>(() -> assertThrows(IOException.class, () -> buffer.drain(1, around)));
        stage.start(flush::run);
        assertFalse(flush.isDone());
        Throwable cause = assertThrows(IndexOutOfBoundsException.class, () -> buffer.insert(new byte[0], 0, 4, around));
        stage.run();
        assertTrue(flush.isDone(), "the flusher sleeps on");
        assertSame(cause, flush.get().getCause());
        assertEquals(0, around.written.size());
    }

    /** A program that starts a virtual thread for each request soon gets that far. */
    @Test
    @SuppressWarnings("deprecation") // JDK 17 has no threadId
    void aThreadMayHaveAnyId() throws Exception {
        LogBuffer three = new LogBuffer(0, 64, 3, WrittenRecords.FRAMES, stage);
        for (long id : new long[] {(1L << 30) + 1, Long.MAX_VALUE}) {
            Background.together(
                    work -> new Thread(work) {
                        @Override
                        public long getId() {
                            return id;
                        }
                    },
                    1,
                    number -> three.insert(new byte[0], 0, 0, around));
        }
        assertEquals(32, three.drain(32, around));
    }

    /** Appends a record that takes so many bytes with its header. */
    private long append(int size) throws IOException {
        StringBuilder record = new StringBuilder();
        for (int i = Frames.HEADER_BYTES; i < size; i++) {
            record.append((char) ('A' + (size + i) % 53));
        }
        long end = buffer.insert(("..." + record + "...").getBytes(UTF_8), 3, record.length(), around);
        assertTrue(around.provided >= end, "the device has no place for it");
        appended.put(end, record.toString());
        return end;
    }

    private void drain() throws IOException {
        assertEquals(buffer.end(), buffer.drain(buffer.end(), around));
    }

    private void assertAllIsWritten() throws IOException {
        drain();
        assertArrayEquals(
                WrittenRecords.framed(appended.values().toArray(String[]::new)), around.written.toByteArray());
        assertEquals(around.written.size(), appended.lastKey());
    }

    private final class Surroundings implements Device, LogBuffer.Room {
        /** What happens, once, in the next call of each kind. */
        final Map<String, Step> next = new HashMap<>();

        final List<Long> awaited = new ArrayList<>();
        final ByteArrayOutputStream written = new ByteArrayOutputStream();
        final Set<byte[]> arrays = Collections.newSetFromMap(new IdentityHashMap<>());
        long provided;
        private int calls;

        @Override
        public void awaitDrained(long position) throws IOException {
            reach("wait");
            awaited.add(position);
            drain();
            reach("drained");
        }

        @Override
        public void provide(long end) throws IOException {
            provided = Math.max(provided, end);
            reach("provide");
        }

        @Override
        public void write(long position, byte[] bytes, int offset, int length) throws IOException {
            reach("write");
            assertEquals(written.size(), position);
            arrays.add(bytes);
            written.write(bytes, offset, length);
        }

        @Override
        public void sync(long end) {}

        private void reach(String call) throws IOException {
            assertTrue(calls++ < 200, "the calls do not end");
            Step step = next.remove(call);
            if (step != null) {
                step.take();
            }
        }
    }
}
