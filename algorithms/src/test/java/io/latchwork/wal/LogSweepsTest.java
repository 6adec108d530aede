package io.latchwork.wal;

import static io.latchwork.testing.Workload.Trait.REPEATABLE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.testing.FileSweeps;
import io.latchwork.testing.OnWatchedFiles;
import io.latchwork.testing.Workload;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What a {@link WriteAheadLog} promises of its files, whatever happens at any one call on them. */
@ExtendWith(OnWatchedFiles.class)
class LogSweepsTest {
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
        private final Path home;
        private final NavigableMap<Long, byte[]> records = new TreeMap<>();
        private long durable;
        private long lowestStart;
        private long highestStart;
        WriteAheadLog log;

        User(Path home) {
            this.home = home;
        }

        WriteAheadLog.Builder sizes() {
            return WriteAheadLog.builder().segmentBytes(4096).bufferBytes(8192);
        }

        @Override
        public void open() throws IOException {
            log = sizes().open(home);
            assertTrue(log.end() >= durable, "durable records are gone");
            records.tailMap(log.end(), false).clear();
            durable = log.end();
        }

        @Override
        public Closeable openAnother() throws IOException {
            return sizes().open(home);
        }

        @Override
        public List<Step> work() {
            return List.of(
                    Step.of("append into a new segment", () -> append(5000), REPEATABLE),
                    Step.of("await", () -> log.awaitDurable(log.end())),
                    Step.of("discard", () -> discardBefore(log.durablePosition()), REPEATABLE),
                    Step.of("append into the spare segment", () -> append(4000), REPEATABLE),
                    Step.of("await a future", () -> log.whenDurable(log.end()).get()),
                    Step.of("replay", this::ask, REPEATABLE),
                    Step.of("append", () -> append(10), REPEATABLE));
        }

        void append(int bytes) throws IOException {
            byte[] record = new byte[bytes];
            Arrays.fill(record, (byte) (1 + records.size() % 251));
            records.put(log.append(record), record);
        }

        void discardBefore(long position) throws IOException {
            highestStart = position;
            log.discardBefore(position);
            lowestStart = position;
        }

        @Override
        public void flushOneMore() throws IOException {
            append(3);
            log.awaitDurable(log.end());
            durable = log.end();
        }

        @Override
        public void ask() throws IOException {
            durable = Math.max(durable, log.durablePosition());
            assertEquals(records.isEmpty() ? 0 : records.lastKey(), log.end());
            assertHasAllUpTo(durable, log);
        }

        private void assertHasAllUpTo(long promised, WriteAheadLog found) throws IOException {
            assertTrue(found.start() >= lowestStart && found.start() <= highestStart, found::toString);
            assertTrue(found.durablePosition() >= promised, () -> found + " should reach " + promised);
            List<Long> ends = new ArrayList<>();
            found.replay(found.start(), (end, record) -> {
                assertArrayEquals(records.get(end), record);
                ends.add(end);
            });
            assertEquals(
                    List.copyOf(records.subMap(found.start(), false, found.durablePosition(), true)
                            .keySet()),
                    ends);
        }

        @Override
        public void close() throws IOException {
            if (log != null) {
                WriteAheadLog closing = log;
                log = null;
                try {
                    closing.close();
                    durable = closing.end();
                } finally {
                    durable = Math.max(durable, closing.durablePosition());
                }
            }
        }

        @Override
        public Promise promise() {
            long promised = durable;
            return copy -> {
                try (WriteAheadLog recovered = sizes().open(copy)) {
                    assertHasAllUpTo(promised, recovered);
                }
            };
        }

        @Override
        public boolean holdsData(String name) {
            return name.endsWith(".wal");
        }

        @Override
        public boolean noticesOverwriting(String name) {
            return false;
        }
    }

    private static final class LargeUser extends User {
        LargeUser(Path home) {
            super(home);
        }

        @Override
        WriteAheadLog.Builder sizes() {
            return WriteAheadLog.builder().segmentBytes(5 << 20);
        }

        @Override
        public List<Step> work() {
            return List.of(
                    Step.of("append", () -> append(10)),
                    Step.of("append 5 MiB", () -> append(5 << 20)),
                    Step.of("await", () -> log.awaitDurable(log.end(), Duration.ofDays(1))));
        }
    }
}
