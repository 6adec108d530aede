package io.latchwork.groupcommit;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.latchwork.testing.Background;
import io.latchwork.testing.Background.Action;
import io.latchwork.testing.Episodes;
import io.latchwork.testing.Misuses;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What must leave a group commit and its log file as they were. */
class GroupCommitStateTest {
    private final AtomicLong end = new AtomicLong();
    private final AtomicReference<Action> duringNextFlush = new AtomicReference<>();
    private final Flusher flusher = upTo -> {
        Action step = duringNextFlush.getAndSet(null);
        try {
            if (step != null) {
                step.run();
            }
        } catch (Exception e) {
            throw new IOException(e);
        }
        return upTo;
    };

    @Test
    void misuseChangesNothing() throws Exception {
        for (GroupCommit.Builder builder : builders()) {
            IntSupplier siblings = () -> 0;
            Misuses ofBuilder = new Misuses(builder).given(siblings);
            ofBuilder.sweepArguments(builder);
            ofBuilder.refuse(
                    () -> builder.fixedDelay(Duration.ofSeconds(2), 1, siblings),
                    () -> builder.fixedDelay(Duration.ofNanos(-1), 1, siblings));

            GroupCommit commit = builder.build();
            Misuses misuses = new Misuses(commit);
            misuses.sweepArguments(commit);
            duringNextFlush.set(() -> misuses.sweepCalls(commit));
            commit.awaitDurable(end.incrementAndGet());

            Action flushEnds = lead(commit);
            Background<?> follower = Background.waiting(() -> commit.awaitDurable(end.incrementAndGet()));
            misuses.sweepArguments(commit);
            flushEnds.run();
            follower.result();

            duringNextFlush.set(() -> {
                throw new IOException("the flush failed");
            });
            assertThrows(IOException.class, () -> commit.awaitDurable(end.incrementAndGet()));
            misuses.sweepArguments(commit);
            misuses.refuse(() -> commit.awaitDurable(end.incrementAndGet()));
        }
    }

    @Test
    void misuseOfALogFileChangesNothing(@TempDir Path directory) throws Exception {
        LogFile log = LogFile.create(directory.resolve("log"), 16);
        GroupCommit commit = GroupCommit.builderFor(log).build();
        Misuses misuses = new Misuses(log, commit, directory);
        try (log) {
            for (int bytes : new int[] {0, 4, 40}) {
                long position = log.append(new byte[bytes]);
                misuses.sweepArguments(log);
                misuses.refuse(
                        () -> log.append(new byte[40], 1, 40),
                        () -> commit.awaitDurable(position + 1),
                        () -> commit.tryAwaitDurable(position + 1),
                        () -> LogFile.create(directory.resolve("log")),
                        () -> LogFile.resume(directory.resolve("log"), 0),
                        () -> LogFile.create(directory.resolve("other"), -1));
            }
        }
        misuses.sweepCalls(log);
    }

    @Test
    void repeatedWaitsLeaveNothingBehind() throws Exception {
        for (GroupCommit.Builder builder : builders()) {
            GroupCommit commit = builder.build();
            new Episodes(commit)
                    .ignoring(Episodes.ADAPTIVE_DELAY)
                    .repeatWaits(
                            "followers",
                            () -> lead(commit),
                            (waiter, timeout) -> commit.awaitDurable(end.incrementAndGet(), timeout));
        }
    }

    @Test
    void repeatedAppendsLeaveNothingBehind(@TempDir Path directory) throws Exception {
        try (LogFile log = LogFile.create(directory.resolve("log"), 16)) {
            GroupCommit commit = GroupCommit.builderFor(log).noDelay().build();
            new Episodes(commit)
                    .ignoring("LogFile.appended LogFile.allocated FileStorage.filePointer FileStorage.size")
                    .ignoring(
                            "FileStorage.newestWitness FileStorage.firstWitnessSinceLook FileStorage.witnessOfLastLook")
                    .ignoring("FileStorage.nextWriteLooks FileStorage.lookOwed") // these follow the clock
                    .repeat("small and large records", () -> {
                        log.append(new byte[4]);
                        commit.awaitDurable(log.append(new byte[40]));
                    });
        }
    }

    private List<GroupCommit.Builder> builders() {
        return List.of(
                GroupCommit.builder(flusher).noDelay(),
                GroupCommit.builder(flusher).fixedDelay(Duration.ofNanos(1000), 0, () -> 1),
                GroupCommit.builder(flusher).adaptiveDelay());
    }

    /** Starts a flush, and returns what lets it end. */
    private Action lead(GroupCommit commit) {
        Semaphore gate = new Semaphore(0);
        duringNextFlush.set(gate::acquire);
        Background<?> leader = Background.waiting(() -> commit.awaitDurable(end.incrementAndGet()));
        return () -> {
            gate.release();
            leader.result();
        };
    }
}
