package io.latchwork.groupclog;

import static io.latchwork.groupclog.XidStatus.COMMITTED;
import static io.latchwork.groupclog.XidStatus.IN_PROGRESS;
import static io.latchwork.testing.Refusals.assertRefused;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupcommit.GroupCommit;
import io.latchwork.kit.Checked;
import io.latchwork.kit.Verdict;
import io.latchwork.properties.Descriptors;
import io.latchwork.properties.SecondWriters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What can happen to a commit log's real files from outside. */
class CommitLogFaultsCheck {
    private static final int PAGE_BYTES = 8192;
    private static final long PAGE = 32_768;
    private static final long SEGMENT = 32 * PAGE;
    /** The first, a middle and the last segment, with gaps between. */
    private static final List<Long> SEGMENTS = List.of(0L, 2L, 5L);

    private interface Mishap {
        void befall(Path file) throws IOException;
    }

    private static final List<Mishap> MISHAPS = List.of(
            Files::delete,
            file -> Files.write(file, new byte[0]),
            file -> Files.write(file, Arrays.copyOf(Files.readAllBytes(file), PAGE_BYTES)),
            file -> Files.write(file, Arrays.copyOf(Files.readAllBytes(file), PAGE_BYTES + 1)),
            file -> Files.write(file, new byte[2 * PAGE_BYTES]),
            file -> Files.move(Files.write(file.resolveSibling("new"), withoutOneCommit(file)), file, REPLACE_EXISTING),
            file -> Files.write(file, withoutOneCommit(file)));

    @TempDir
    Path scratch;

    private int cases;

    private static byte[] withoutOneCommit(Path segment) throws IOException {
        byte[] older = Files.readAllBytes(segment);
        older[PAGE_BYTES + 1] = 0;
        return older;
    }

    private static long lastXidOf(long segment) {
        return segment * SEGMENT + PAGE + 4;
    }

    private static String nameOf(long segment) {
        return "000" + segment;
    }

    private Path newDirectory() {
        return scratch.resolve("case" + cases++);
    }

    private static CommitLog filled(Path directory) throws IOException {
        CommitLog log = CommitLog.builder().buffers(1).open(directory);
        for (long segment : SEGMENTS) {
            log.setStatus(lastXidOf(segment) - 1, COMMITTED);
        }
        log.checkpoint();
        for (long segment : SEGMENTS) {
            log.setStatus(lastXidOf(segment), COMMITTED);
        }
        assertEquals(IN_PROGRESS, log.status(SEGMENT), "a gap is legal"); // and takes the one buffer
        return log;
    }

    @Test
    void aDirectoryHasOneWriter() throws Exception {
        new SecondWriters(scratch, directory -> filled(directory).close()).check();
    }

    @Test
    void aSegmentLostBetweenRunsIsNamed() throws IOException {
        for (Mishap mishap : MISHAPS) {
            for (long segment : SEGMENTS) {
                Path directory = newDirectory();
                filled(directory).close();
                mishap.befall(directory.resolve(nameOf(segment)));
                for (boolean readOnly : new boolean[] {true, false}) {
                    assertRefused(IOException.class, nameOf(segment), () -> {
                        try (CommitLog log = readOnly ? CommitLog.openReadOnly(directory) : CommitLog.open(directory)) {
                            throw new AssertionError("NoSilentLoss: read " + log.status(lastXidOf(segment)));
                        }
                    });
                }
            }
        }
        Path crashed = newDirectory();
        filled(crashed).abandon();
        Files.delete(crashed.resolve("0005"));
        assertRefused(IOException.class, "0005", () -> CommitLog.open(crashed));
        Checked.within(Verdict.SAMPLED, cases + " segments that were removed, shortened or overwritten");
    }

    @Test
    void aFileLostWhileOpenIsNamed() throws IOException {
        for (Mishap mishap : MISHAPS) {
            for (long segment : SEGMENTS) {
                losesASegment(mishap, segment, false);
                losesASegment(mishap, segment, true);
            }
        }
        for (Mishap mishap : MISHAPS.subList(0, 2)) {
            Path directory = newDirectory();
            CommitLog log = filled(directory);
            log.truncateBefore(2 * SEGMENT);
            mishap.befall(directory.resolve(HorizonFile.NAME));
            assertRefused(IOException.class, HorizonFile.NAME, log::close);
            try (CommitLog again = CommitLog.open(directory)) {
                assertEquals(2 * SEGMENT, again.oldestXid(), "the horizon file is written again");
            }
        }
        for (boolean replaced : new boolean[] {false, true}) {
            Path directory = newDirectory();
            CommitLog log = CommitLog.open(directory);
            Files.move(directory, newDirectory());
            if (replaced) {
                CommitLog.open(directory).close();
            }
            assertRefused(IOException.class, replaced ? "replaced" : "removed", log::checkpoint);
            log.setStatus(1, COMMITTED);
            assertRefused(IOException.class, replaced ? "replaced" : "removed", log::close);
            assertFalse(Files.exists(directory.resolve("0000")), "wrote in another's directory");
            log.abandon();
        }
        Checked.within(Verdict.SAMPLED, cases + " open logs that lost a segment, the horizon file or the directory");
    }

    private void losesASegment(Mishap mishap, long segment, boolean changesIt) throws IOException {
        Path directory = newDirectory();
        CommitLog log = filled(directory);
        log.checkpoint();
        if (changesIt) { // a later page, whose write would fill the gap with zeros
            log.setStatus(lastXidOf(segment) + PAGE, COMMITTED);
        }
        mishap.befall(directory.resolve(nameOf(segment)));
        assertRefused(IOException.class, nameOf(segment), log::checkpoint);
        assertRefused(IOException.class, nameOf(segment), () -> log.status(lastXidOf(segment)));
        assertRefused(IOException.class, nameOf(segment), log::close);
        log.abandon();
    }

    @Test
    void aFailureThatLostNothingIsNotFinal() throws Exception {
        Descriptors.runWithFew(ShortOfDescriptors.class, scratch);
        Path directory = newDirectory();
        try (CommitLog log = filled(directory)) {
            for (Path file : List.of(directory, directory.resolve("0002"))) {
                Path away = Files.move(file, scratch.resolve("away"));
                assertRefused(IOException.class, "removed", log::checkpoint);
                Files.move(away, file);
                log.checkpoint();
            }
        }
        Checked.within(Verdict.SAMPLED, "each number of free descriptors in five calls, and files that are put back");
    }

    static final class ShortOfDescriptors {
        public static void main(String[] arguments) throws IOException {
            try (CommitLog loadsTheClasses = filled(Path.of(arguments[0], "first"))) {
                loadsTheClasses.truncateBefore(1);
            }
            Path directory = Path.of(arguments[0], "second");
            failsAtFirst(() -> CommitLog.open(directory).close());
            CommitLog log = filled(directory);
            failsAtFirst(log::checkpoint);
            failsAtFirst(() -> log.truncateBefore(SEGMENT));
            failsAtFirst(() -> log.setStatus(lastXidOf(5) + 1, COMMITTED));
            assertEquals(IN_PROGRESS, log.status(SEGMENT));
            failsAtFirst(log::close);
            try (CommitLog again = CommitLog.open(directory)) {
                assertEquals(lastXidOf(5) + 2, again.firstUnusedXid());
            }
        }

        private static void failsAtFirst(Descriptors.Call call) throws IOException {
            if (Descriptors.untilThereAreEnough(call) == 0) {
                throw new AssertionError("it needed no descriptor");
            }
        }
    }

    @Test
    void closingLetsGoOnceNothingCanBeSaved() throws IOException {
        GroupCommit failed = GroupCommit.builder(upTo -> {
                    throw new IOException("the disk is gone");
                })
                .build();
        Path directory = newDirectory();
        CommitLog log = CommitLog.builder().logFlush(failed::awaitDurable).open(directory);
        log.setStatus(7, COMMITTED, 100);
        assertRefused(IOException.class, "final", log::close);
        assertEquals(IN_PROGRESS, statusAfterReopening(directory), "LogFirst");

        for (boolean abandons : new boolean[] {true, false}) {
            AtomicBoolean busy = new AtomicBoolean(true);
            CommitLog patient = CommitLog.builder()
                    .logFlush(position -> {
                        if (busy.get()) {
                            throw new IOException("not now");
                        }
                    })
                    .open(directory);
            patient.setStatus(7, COMMITTED, 100);
            for (int attempt = 0; attempt < 5; attempt++) {
                assertRefused(IOException.class, "not now", patient::close);
            }
            busy.set(false);
            if (abandons) {
                patient.abandon();
            }
            patient.close();
            assertEquals(abandons ? IN_PROGRESS : COMMITTED, statusAfterReopening(directory));
        }
        Checked.within(Verdict.SAMPLED, "a log flush that has failed for good, and one that recovers");
    }

    private static XidStatus statusAfterReopening(Path directory) throws IOException {
        try (CommitLog log = CommitLog.open(directory)) {
            return log.status(7);
        }
    }

    @Test
    void recoveryRepeatsCommitsOnBothSidesOfTheHorizon() throws IOException {
        for (long horizon = 0; horizon < 8; horizon++) {
            CommitLog log = CommitLog.builder().open(PageStore.inMemory());
            log.truncateBefore(horizon);
            log.recoverCommit(1);
            log.recoverCommit(2, 5, 3);
            log.recoverCommit(4, 6);
            for (long xid = Math.max(1, horizon); xid <= 6; xid++) {
                assertEquals(COMMITTED, log.status(xid), "xid " + xid + " with the horizon at " + horizon);
            }
            assertRefused(IllegalArgumentException.class, "not above", () -> log.recoverCommit(2, 1));
        }
        Checked.within(Verdict.COMPLETE, "three trees, with the horizon at each of their xids");
    }

    @Test
    void readingWritesNothing() throws IOException {
        assertThrows(IOException.class, () -> CommitLog.openReadOnly(scratch.resolve("missing")));
        assertFalse(Files.exists(scratch.resolve("missing")));
        for (boolean ours : new boolean[] {true, false}) {
            Path directory = newDirectory();
            try (CommitLog writer = filled(directory)) {
                assertRefused(IOException.class, "already open", () -> CommitLog.openReadOnly(directory));
                writer.checkpoint();
            }
            if (!ours) {
                Files.delete(directory.resolve(HorizonFile.NAME));
            }
            List<Object> before = stateOf(directory);
            try (CommitLog first = CommitLog.openReadOnly(directory);
                    CommitLog second = CommitLog.openReadOnly(directory)) {
                assertTrue(first.didCommit(lastXidOf(2)) && second.didCommit(lastXidOf(5)));
                assertRefused(IOException.class, "read-only", () -> first.setStatus(1, COMMITTED));
                assertRefused(IOException.class, "read-only", () -> first.truncateBefore(1));
                assertRefused(IOException.class, "already open", () -> CommitLog.open(directory));
                first.checkpoint();
            }
            assertEquals(before, stateOf(directory));
            CommitLog.open(directory).close();
        }
        Checked.within(Verdict.SAMPLED, "two readers of a directory of ours, and of one like PostgreSQL's");
    }

    /** The change time moves with any write, also of an attribute. */
    private static List<Object> stateOf(Path directory) throws IOException {
        List<Object> state = new ArrayList<>();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted().toList()) {
                state.addAll(List.of(file, Files.getAttribute(file, "unix:ctime")));
            }
        }
        return state;
    }
}
