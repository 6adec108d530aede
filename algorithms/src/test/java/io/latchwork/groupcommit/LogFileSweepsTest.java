package io.latchwork.groupcommit;

import static io.latchwork.testing.Workload.Trait.NOTICES_LOSS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.testing.FileSweeps;
import io.latchwork.testing.OnWatchedFiles;
import io.latchwork.testing.Workload;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What a {@link LogFile} promises of its files, whatever happens at any one call on them. */
@ExtendWith(OnWatchedFiles.class)
class LogFileSweepsTest {
    @Test
    void noFailedSyncIsForgotten(@TempDir Path scratch) throws Exception {
        new FileSweeps(scratch, User::new).failEachSync();
    }

    @Test
    void noFailedSyncOfALargeCallIsForgotten(@TempDir Path scratch) throws Exception {
        new FileSweeps(scratch, LargeUser::new).failEachSyncOfTheWork();
    }

    @Test
    void aCallMayFailAgainAndAgain(@TempDir Path scratch) throws Exception {
        new FileSweeps(scratch, User::new).failEachCallAndEachRepeat();
    }

    @Test
    void aSecondWriterIsRefusedOrLeftAlone(@TempDir Path scratch) throws Exception {
        new FileSweeps(scratch, User::new).openASecondWriterAtEachCall();
    }

    @Test
    void aLossDuringAnyCallIsReported(@TempDir Path scratch) throws Exception {
        new FileSweeps(scratch, User::new).harmAFileAtEachCall();
    }

    @Test
    void damageAfterAKillIsReported(@TempDir Path scratch) throws Exception {
        new FileSweeps(scratch, User::new).damageTheLastFlushAfterEachKill();
    }

    private static class User implements Workload {
        private final Path file;
        private byte[] appended = {};
        private int durable;
        private int runs;
        LogFile log;
        GroupCommit commit;

        User(Path home) {
            file = home.resolve("log");
        }

        /** The first run has a buffer, which only some of its records fit. */
        @Override
        public void open() throws IOException {
            int bufferBytes = runs % 2 == 0 ? 16 : 0;
            log = Files.exists(file) ? LogFile.resume(file, durable, bufferBytes) : LogFile.create(file, bufferBytes);
            commit = GroupCommit.builderFor(log).build();
            appended = Arrays.copyOf(appended, durable);
            runs++;
        }

        @Override
        public Closeable openAnother() throws IOException {
            return LogFile.resume(file, durable);
        }

        @Override
        public List<Step> work() {
            return List.of(
                    Step.of("append", () -> append(40)),
                    Step.of("sync", this::sync, NOTICES_LOSS),
                    Step.of("append", () -> append(40)),
                    Step.of("preallocate", () -> preallocate(10_000)),
                    Step.of("append to the buffer", () -> append(10)),
                    Step.of("overflow the buffer", () -> append(10)),
                    Step.of("commit", () -> commit.awaitDurable(log.position())),
                    Step.of("append to the buffer", () -> append(10)));
        }

        void append(int bytes) throws IOException {
            byte[] record = new byte[bytes];
            Arrays.fill(record, (byte) (1 + appended.length % 251));
            assertEquals(appended.length + bytes, log.append(record));
            appended = Arrays.copyOf(appended, appended.length + bytes);
            System.arraycopy(record, 0, appended, appended.length - bytes, bytes);
        }

        void sync() throws IOException {
            assertEquals(appended.length, log.sync());
            durable = appended.length;
        }

        void preallocate(long size) throws IOException {
            log.preallocate(size);
            durable = appended.length;
        }

        @Override
        public void flushOneMore() throws IOException {
            append(5);
            sync();
        }

        @Override
        public void ask() {
            assertEquals(appended.length, log.position());
            durable = (int) Math.max(durable, commit.durablePosition());
        }

        /** A log that has failed closes in silence, so only an append that it accepts shows that closing will sync. */
        @Override
        public void close() throws IOException {
            if (log != null) {
                try (LogFile closing = log) {
                    log = null;
                    closing.append(new byte[0]);
                }
                durable = appended.length;
            }
        }

        @Override
        public Promise promise() {
            byte[] promised = Arrays.copyOf(appended, durable);
            return copy -> {
                LogFile.resume(copy.resolve("log"), promised.length).close();
                assertArrayEquals(promised, Files.readAllBytes(copy.resolve("log")));
            };
        }

        @Override
        public boolean holdsData(String name) {
            return true;
        }

        @Override
        public boolean noticesOverwriting(String name) {
            return true;
        }
    }

    private static final class LargeUser extends User {
        LargeUser(Path home) {
            super(home);
        }

        @Override
        public List<Step> work() {
            return List.of(
                    Step.of("append", () -> append(40)),
                    Step.of("preallocate 33 MiB", () -> preallocate(33 << 20)),
                    Step.of("append", () -> append(40)),
                    Step.of("append 5 MiB", () -> append(5 << 20)),
                    Step.of("sync", this::sync));
        }
    }
}
