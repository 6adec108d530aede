package io.latchwork.groupcommit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.Background;
import io.latchwork.testing.OtherJvm;
import io.latchwork.testing.VirtualThreads;
import java.nio.file.Path;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;

class OneCarrierTest {
    /** With one carrier, a client can append during another's sync only if that has not pinned it. */
    static final class Clients {
        private static final int MOST_SYNCS = 5000;

        @SuppressWarnings("ThreadPriorityCheck") // on one carrier, only a yield lets the others run
        public static void main(String[] arguments) throws Exception {
            ThreadFactory threads = VirtualThreads.factory();
            AtomicBoolean overlapped = new AtomicBoolean();
            try (LogFile log = LogFile.create(Path.of(System.getProperty("file")))) {
                Background.together(threads, 4, client -> {
                    for (int round = 0; round < MOST_SYNCS && !overlapped.get(); round++) {
                        Thread.currentThread().interrupt();
                        log.append(new byte[32]);
                        if (client == 0 && log.sync() < log.position()) {
                            overlapped.set(true);
                        }
                        assertTrue(Thread.interrupted());
                        Thread.yield();
                    }
                });
            }
            System.out.println(overlapped.get() ? "overlapped" : "pinned");
        }
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aSyncLeavesACarrierToOthersAndSurvivesInterrupts(@TempDir Path directory) throws Exception {
        assertEquals(
                "overlapped",
                OtherJvm.output(
                        Clients.class,
                        "-Djdk.virtualThreadScheduler.parallelism=1",
                        "-Dfile=" + directory.resolve("wal")));
    }
}
