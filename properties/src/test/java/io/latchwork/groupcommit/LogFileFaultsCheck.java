package io.latchwork.groupcommit;

import static io.latchwork.testing.Refusals.assertRefused;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.kit.Checked;
import io.latchwork.kit.Verdict;
import io.latchwork.properties.Descriptors;
import io.latchwork.properties.SecondWriters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What can happen to a real log file from outside. */
class LogFileFaultsCheck {
    private interface Mishap {
        void befall(Path file) throws IOException;
    }

    private static final List<Mishap> MISHAPS = List.of(
            Files::delete,
            file -> Files.move(file, file.resolveSibling("moved")),
            file -> Files.move(Files.copy(file, file.resolveSibling("copy")), file, REPLACE_EXISTING),
            file -> Files.write(file, new byte[3]),
            file -> {
                Files.delete(file);
                Files.write(file, new byte[10]);
            },
            file -> {
                Files.delete(file);
                Files.delete(file.getParent());
            });

    @Test
    void aLogHasOneWriter(@TempDir Path scratch) throws Exception {
        new SecondWriters(scratch, file -> Files.write(file, new byte[100])).check();
    }

    @Test
    void aLostLogAcknowledgesNothing(@TempDir Path scratch) throws IOException {
        int cases = 0;
        for (Mishap mishap : MISHAPS) {
            for (int bufferBytes : new int[] {0, 64}) {
                for (boolean commits : new boolean[] {true, false}) {
                    Path file = Files.createDirectory(scratch.resolve("case" + cases++))
                            .resolve("wal");
                    LogFile log = LogFile.create(file, bufferBytes);
                    log.append(new byte[10]);
                    log.sync();
                    mishap.befall(file);
                    assertRefused(IOException.class, "wal", () -> {
                        try (log) {
                            if (commits) {
                                log.append(new byte[10]);
                                throw new AssertionError("acknowledged up to " + log.sync());
                            }
                        }
                    });
                }
            }
        }
        LogFile busy = LogFile.create(scratch.resolve("busy"));
        for (int sync = 0; sync < 300; sync++) { // more than look at the file
            busy.sync();
        }
        Files.delete(scratch.resolve("busy"));
        assertRefused(IOException.class, "busy", busy::close);
        Checked.within(Verdict.SAMPLED, cases + " logs that were removed, renamed, replaced or shortened");
    }

    @Test
    void aWaitPastTheEndHarmsOnlyItsCaller(@TempDir Path scratch) throws Exception {
        try (LogFile log = LogFile.resume(Files.write(scratch.resolve("wal"), new byte[7]), 7)) {
            GroupCommit commit = GroupCommit.builderFor(log).build();
            assertEquals(7, commit.durablePosition());
            long end = log.append(new byte[3]);
            Class<IllegalArgumentException> mistake = IllegalArgumentException.class;
            for (long past : new long[] {end + 1, Long.MAX_VALUE}) {
                assertRefused(mistake, "past the end", () -> commit.awaitDurable(past));
                assertRefused(mistake, "past the end", () -> commit.awaitDurableInterruptibly(past));
                assertRefused(mistake, "past the end", () -> commit.awaitDurable(past, Duration.ofSeconds(1)));
                assertRefused(mistake, "past the end", () -> commit.tryAwaitDurable(past));
            }
            commit.awaitDurable(end);
            assertEquals(end, commit.durablePosition());
        }
        Checked.within(Verdict.SAMPLED, "each kind of wait, just past the end and far past it");
    }

    @Test
    void aLogThatLostNothingGoesOn(@TempDir Path scratch) throws Exception {
        Descriptors.runWithFew(ShortOfDescriptors.class, scratch);
        Path file = scratch.resolve("wal");
        try (LogFile log = LogFile.resume(file, 1)) {
            Path away = Files.move(file, scratch.resolve("away"));
            long end = log.append(new byte[1]);
            assertRefused(IOException.class, "removed or renamed", log::sync);
            Files.move(away, file);
            assertEquals(end, log.sync());
        }
        Checked.within(Verdict.SAMPLED, "creating with each number of free descriptors, and a file that is put back");
    }

    static final class ShortOfDescriptors {
        public static void main(String[] arguments) throws IOException {
            write(Path.of(arguments[0], "loads the classes"));
            assertTrue(Descriptors.untilThereAreEnough(() -> write(Path.of(arguments[0], "wal"))) > 1);
        }

        private static void write(Path file) throws IOException {
            try (LogFile log = LogFile.create(file)) {
                assertEquals(1, log.append(new byte[1]));
            }
        }
    }
}
