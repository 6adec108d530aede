package io.latchwork.groupcommit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Parker;
import io.latchwork.testing.Background;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupCommitTest {
    private final Semaphore gate = new Semaphore(0);
    private final List<Long> flushes = new CopyOnWriteArrayList<>();

    private long gatedFlush(long upTo) {
        flushes.add(upTo);
        gate.acquireUninterruptibly();
        return upTo;
    }

    private static Background<Boolean> waitFor(GroupCommit commit, long position) {
        return Background.run(() -> commit.awaitDurable(position)).asleep();
    }

    @Test
    void oneMoreFlushCoversEveryoneWhoArrivedDuringTheFirst() throws Exception {
        GroupCommit commit = GroupCommit.builder(this::gatedFlush).noDelay().build();
        List<Background<?>> clients = new ArrayList<>();
        for (int position = 1; position <= 20; position++) {
            clients.add(waitFor(commit, position));
        }
        assertSame(commit, LockSupport.getBlocker(clients.get(1).thread()));
        gate.release(20);
        for (Background<?> client : clients) {
            client.result();
        }
        commit.awaitDurable(3);
        assertEquals(List.of(1L, 20L), flushes);
        assertEquals(
                "21 commits in 2 flushes, mean batch 10.0, largest 19",
                commit.statistics().toString());
    }

    @Test
    void aFailureIsFinalButWhatWasDurableStaysSo() throws IOException {
        Error fault = new AssertionError("injected");
        GroupCommit commit = GroupCommit.builder(upTo -> {
                    flushes.add(upTo);
                    if (flushes.size() == 1) {
                        throw fault;
                    }
                    return upTo;
                })
                .startingAt(1L << 40)
                .build();
        for (int attempt = 0; attempt < 2; attempt++) {
            assertSame(
                    fault,
                    assertThrows(IOException.class, () -> commit.awaitDurable((1L << 40) + 1))
                            .getCause());
        }
        commit.awaitDurable(1L << 40);
        assertEquals(1, flushes.size());
        assertTrue(commit.toString().contains("failed: " + fault));
    }

    @Test
    void aFlushThatGoesBackwardsHasFailed() {
        GroupCommit commit = GroupCommit.builder(upTo -> -1).startingAt(5).build();
        Throwable cause =
                assertThrows(IOException.class, () -> commit.awaitDurable(6)).getCause();
        assertTrue(cause.getMessage().contains("did not advance"));
        assertEquals(5, commit.durablePosition());
    }

    @Test
    void callingBackInFromTheFlusherThrows() {
        AtomicReference<GroupCommit> self = new AtomicReference<>();
        self.set(GroupCommit.builder(upTo -> {
                    self.get().awaitDurable(0);
                    return upTo;
                })
                .build());
        Throwable cause = assertThrows(IOException.class, () -> self.get().awaitDurable(1))
                .getCause();
        assertTrue(assertInstanceOf(IllegalStateException.class, cause)
                .getMessage()
                .contains("its own flusher"));
    }

    @Test
    void aTimeoutBoundsFollowingAndSaysThatTheOutcomeIsUnknown() throws Exception {
        GroupCommit commit = GroupCommit.builder(this::gatedFlush).build();
        Background<?> leader =
                Background.run(() -> commit.awaitDurable(1, Duration.ZERO)).asleep();
        for (Duration timeout :
                new Duration[] {Duration.ofSeconds(Long.MIN_VALUE), Duration.ZERO, Duration.ofMillis(5)}) {
            Throwable thrown = assertThrows(TimeoutException.class, () -> commit.awaitDurable(2, timeout));
            assertTrue(thrown.getMessage().contains("outcome is unknown"));
        }
        assertFalse(commit.tryAwaitDurable(2));
        Background<?> patient = Background.run(() -> commit.awaitDurable(2, Duration.ofSeconds(Long.MAX_VALUE)))
                .asleep();
        gate.release(2);
        leader.result();
        patient.result();
        assertTrue(commit.tryAwaitDurable(2));
    }

    @Test
    void aFixedDelayAppliesOnlyWithEnoughSiblings() throws IOException {
        AtomicInteger siblings = new AtomicInteger(4);
        List<Long> sleeps = new ArrayList<>();
        GroupCommit commit = GroupCommit.builder(upTo -> upTo)
                .fixedDelay(Duration.ofMillis(7), 5, siblings::get)
                .parker(new SleepRecorder(sleeps))
                .build();
        commit.awaitDurable(1);
        assertEquals(List.of(), sleeps);
        siblings.set(5);
        commit.awaitDurable(2);
        assertEquals(List.of(7_000_000L), sleeps);
    }

    @Test
    void aSiblingCountThatThrowsFailsItsLeaderAndTheNextFollowerLeads() throws Exception {
        AtomicInteger counts = new AtomicInteger();
        GroupCommit commit = GroupCommit.builder(upTo -> upTo)
                .fixedDelay(Duration.ofMillis(1), 1, () -> {
                    if (counts.getAndIncrement() == 0) {
                        gate.acquireUninterruptibly();
                        throw new ArithmeticException();
                    }
                    return 0;
                })
                .build();
        Background<?> leader = waitFor(commit, 1);
        Background<?> follower = waitFor(commit, 2);
        gate.release();
        assertInstanceOf(ArithmeticException.class, leader.thrown());
        follower.result();
        assertEquals(2, commit.durablePosition());
    }

    @Test
    void badArgumentsAreRefused() {
        GroupCommit.Builder builder = GroupCommit.builder(upTo -> upTo);
        assertThrows(NullPointerException.class, () -> GroupCommit.builder(null));
        assertThrows(IllegalArgumentException.class, () -> builder.startingAt(-1));
        assertThrows(IllegalArgumentException.class, () -> builder.fixedDelay(Duration.ofNanos(-1), 0, () -> 0));
        assertThrows(IllegalArgumentException.class, () -> builder.fixedDelay(Duration.ofMillis(1001), 0, () -> 0));
        assertThrows(IllegalArgumentException.class, () -> builder.fixedDelay(Duration.ZERO, -1, () -> 0));
        assertThrows(IllegalArgumentException.class, () -> builder.build().awaitDurable(-1));
    }

    @Test
    void aLogsCommitsStartWhereItWasOpenedAndEndWhereItDoes(@TempDir Path folder) throws IOException {
        try (LogFile log = LogFile.resume(Files.write(folder.resolve("wal"), new byte[7]), 7)) {
            long end = log.append(new byte[3]);
            GroupCommit commit = GroupCommit.builderFor(log).build();
            assertEquals(7, commit.durablePosition());
            assertThrows(IllegalArgumentException.class, () -> commit.awaitDurable(end + 1));
            assertTrue(commit.tryAwaitDurable(end));
        }
    }

    /** A clock that moves only by the sleeps that it is asked for. */
    private record SleepRecorder(List<Long> sleeps) implements Parker {
        @Override
        public void park(Object blocker) {
            throw new AssertionError("an untimed park");
        }

        @Override
        public void parkNanos(Object blocker, long nanos) {
            sleeps.add(nanos);
        }

        @Override
        public void unpark(Thread thread) {}

        @Override
        public long nanoTime() {
            return sleeps.stream().mapToLong(Long::longValue).sum();
        }
    }
}
