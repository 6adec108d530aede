package io.latchwork.wal;

import static io.latchwork.wal.Logs.append;
import static io.latchwork.wal.Logs.commit;
import static io.latchwork.wal.Logs.quarter;
import static io.latchwork.wal.Logs.quarters;
import static io.latchwork.wal.Logs.recover;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background;
import io.latchwork.testing.OnlyCarrier;
import io.latchwork.testing.OtherJvm;
import io.latchwork.testing.VirtualThreads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;

@EnabledForJreRange(min = JRE.JAVA_21)
@Timeout(120)
class VirtualAppendersTest {
    private static final String ONE_CARRIER = "-Djdk.virtualThreadScheduler.parallelism=1";

    @Test
    void thousandsAppendThroughASmallBufferAndKeepTheirInterrupts(@TempDir Path directory) throws Exception {
        int threads = 5000;
        try (WriteAheadLog log = WriteAheadLog.builder()
                .segmentBytes(1 << 16)
                .bufferBytes(1 << 13)
                .open(directory)) {
            Background.together(VirtualThreads.factory(), threads, number -> {
                Thread.currentThread().interrupt();
                long end = append(log, quarter(number));
                if (number % 2 == 0) {
                    log.awaitDurable(end);
                } else {
                    log.whenDurable(end).join();
                }
                assertTrue(Thread.interrupted() && log.durablePosition() >= end);
            });
        }
        assertEquals(quarters(0, threads), recover(directory).stream().sorted().toList());
    }

    @Test
    void commitsOnOneCarrierShareFlushes(@TempDir Path directory) throws IOException {
        assertEquals("shared", OtherJvm.output(OneCarrier.class, ONE_CARRIER, "-Dlog=" + directory));
    }

    @Test
    void platformThreadsGoOnWhileVirtualOnesHaveNoCarrier(@TempDir Path directory) throws IOException {
        assertEquals(
                "all finished",
                OtherJvm.output(
                        NoCarrier.class,
                        ONE_CARRIER,
                        "-Djdk.virtualThreadScheduler.maxPoolSize=1",
                        "-Dlog=" + directory));
    }

    /** A commit can join another's flush only if the sync before it has not pinned the carrier. */
    static final class OneCarrier {
        private static final int MOST_COMMITS = 2000;

        public static void main(String[] arguments) throws Exception {
            try (WriteAheadLog log =
                    WriteAheadLog.builder().segmentBytes(1 << 20).open(Path.of(System.getProperty("log")))) {
                Background.together(VirtualThreads.factory(), 8, client -> {
                    for (int round = 0; round < MOST_COMMITS && !hasShared(log); round++) {
                        commit(log, "x");
                    }
                });
                System.out.println(hasShared(log) ? "shared" : "pinned");
            }
        }

        private static boolean hasShared(WriteAheadLog log) {
            return log.statistics().flushes().largestBatch() > 1;
        }
    }

    /** Virtual threads sleep for room, for a flush and for a record, and then a computation takes their only carrier. */
    static final class NoCarrier {

        public static void main(String[] arguments) throws Exception {
            GatedDevice device = new GatedDevice();
            WriteAheadLog log = device.beneath(Logs.small()).open(Path.of(System.getProperty("log")));
            Background<?> leader = Background.run(() -> commit(log, quarter(0)));
            device.awaitSync();
            Logs.appendAll(log, quarters(1, 3));
            List<Background.Action> calls = List.of(
                    () -> commit(log, quarter(3)),
                    () -> log.awaitDurable(log.end()),
                    () -> log.whenDurable(log.end()).get(),
                    () -> log.cursor(0).next());

            List<FutureTask<?>> virtual = OnlyCarrier.occupyBehind(calls);

            List<Background<?>> platform = new ArrayList<>(List.of(leader));
            calls.forEach(call -> platform.add(Background.run(call).asleep()));
            device.allowAll();
            for (Background<?> caller : platform) {
                caller.result();
            }
            log.discardBefore(log.end());
            OnlyCarrier.free();
            for (FutureTask<?> task : virtual) {
                task.get();
            }
            log.close();
            System.out.println("all finished");
        }
    }
}
