package io.latchwork.groupcommit;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.latchwork.groupcommit.SteppedCallers.Caller;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Who is woken after a flush, and who leads the next. */
class HandOverTest {
    private final SteppedCallers callers = new SteppedCallers();
    private GroupCommit commit = over(callers::flush);

    private GroupCommit over(Flusher flusher) {
        return GroupCommit.builder(flusher).noDelay().parker(callers).build();
    }

    private Caller commit(String name, long position) throws InterruptedException {
        return callers.start(name, () -> commit.awaitDurable(position));
    }

    @AfterEach
    void endTheCalls() throws InterruptedException {
        callers.abandon();
    }

    @Test
    void theSuccessorIsWokenFirstAndThenOnlyThoseWhoAreCovered() throws Exception {
        Caller leader = commit("leader", 2);
        Caller below = commit("below", 1);
        Caller next = commit("next", 4);
        Caller equal = commit("equal", 2);
        Caller last = commit("last", 3);
        assertEquals("sleeps", below.step(), "after a spurious wake-up");
        assertEquals("returned", leader.step());
        assertEquals(List.of("next", "below", "equal"), callers.takeWoken());
        assertEquals(List.of("returned", "returned"), List.of(below.step(), equal.step()));
        assertEquals("flushes to 4", next.step());
        assertEquals("returned", next.step());
        assertEquals(List.of("last"), callers.takeWoken());
        assertEquals("returned", last.step());
        assertEquals(3, commit.statistics().largestBatch());
    }

    @Test
    void theSuccessorIsTheOldestPlatformThreadOrElseTheOldest() throws Exception {
        List<List<String>> cases = List.of(
                List.of("virtual 1", "virtual 2"),
                List.of("virtual 1", "platform 1"),
                List.of("platform 1", "virtual 1"),
                List.of("virtual 1", "virtual 2", "platform 1", "platform 2"),
                List.of("virtual 1", "virtual 2"));
        for (List<String> names : cases) {
            long position = commit.durablePosition() + 1;
            Caller leader = commit("leader", position);
            List<Caller> followers = new ArrayList<>();
            for (String name : names) {
                followers.add(commit(name, position + 1));
            }
            leader.step();
            int expected = Math.max(0, names.indexOf("platform 1"));
            assertEquals(List.of(names.get(expected)), callers.takeWoken(), names.toString());
            assertEquals("flushes to " + (position + 1), followers.get(expected).step());
            assertEquals("returned", followers.get(expected).step());
            assertEquals(names.size() - 1, callers.takeWoken().size());
        }
    }

    @Test
    void aSuccessorThatComesTooLateSleepsUntilItIsCovered() throws Exception {
        Caller leader = commit("leader", 1);
        Caller successor = commit("successor", 2);
        leader.step();
        Caller quicker = commit("quicker", 3);
        assertEquals("flushes to 3", quicker.state());
        assertEquals("sleeps", successor.step());
        assertEquals("returned", quicker.step());
        assertEquals(List.of("successor", "successor"), callers.takeWoken());
        assertEquals("returned", successor.step());
    }

    @Test
    void aLeaderKeepsTheLeadAndItsFlagThroughShortFlushes() throws Exception {
        commit = over(upTo -> Math.min(callers.flush(upTo), commit.durablePosition() + 1));
        Caller leader = commit("leader", 3);
        commit("covered", 1);
        commit("beyond", 4);
        leader.interrupt();
        assertEquals("flushes to 4", leader.step());
        assertEquals(List.of("covered"), callers.takeWoken());
        assertEquals("flushes to 4", leader.step());
        assertEquals(List.of(), callers.takeWoken());
        assertEquals("returned with the flag", leader.step());
        assertEquals(List.of("beyond"), callers.takeWoken());
        assertEquals(
                "2 commits in 3 flushes, mean batch 0.7, largest 1",
                commit.statistics().toString());
    }

    @Test
    void aFailureReachesEveryFollowerAndStartsNoOtherFlush() throws Exception {
        commit = over(upTo -> {
            callers.flush(upTo);
            throw new IOException("the disk is gone");
        });
        List<Caller> all = List.of(commit("leader", 1), commit("same", 1), commit("beyond", 2));
        for (Caller caller : all) {
            assertEquals("FinalFailure", caller.step());
        }
        assertEquals(List.of("same", "beyond"), callers.takeWoken());
        assertEquals("FinalFailure", commit("late", 1).state());
        assertEquals(0, commit.statistics().commits());
    }

    @Test
    void aFollowerGivesUpOnTimeAndIsNotWokenAfterwards() throws Exception {
        Caller leader = commit("leader", 1);
        Caller timed = callers.start("timed", () -> commit.awaitDurable(2, Duration.ofSeconds(3)));
        Caller interruptible = callers.start("interruptible", () -> commit.awaitDurableInterruptibly(2));
        Caller plain = commit("plain", 2);
        assertEquals(List.of("sleeps for 3000 ms", "sleeps"), List.of(timed.state(), interruptible.state()));
        callers.clock.passSeconds(2);
        assertEquals("sleeps for 1000 ms", timed.step());
        callers.clock.passSeconds(1);
        assertEquals("TimeoutException", timed.step());
        interruptible.interrupt();
        assertEquals("InterruptedException", interruptible.step());
        plain.interrupt();
        assertEquals("sleeps", plain.step());
        leader.step();
        assertEquals(List.of("plain"), callers.takeWoken());
        assertEquals("flushes to 2", plain.step());
        assertEquals("returned with the flag", plain.step());
    }

    @Test
    void aFollowerThatIsCoveredSucceedsThoughItsTimeRunsOutBeforeItIsWoken() throws Exception {
        Caller leader = commit("leader", 1);
        Caller timed = callers.start("timed", () -> commit.awaitDurable(1, Duration.ofSeconds(1)));
        commit("successor", 2);
        callers.clock.passSeconds(1);
        callers.onNextWakeUp(() -> assertDoesNotThrow(timed::step));
        assertEquals("returned", leader.step());
        assertEquals("returned", timed.state());
    }

    /** It may have been chosen as the successor since it decided to give up. */
    @Test
    void aFollowerThatGivesUpTakesAVacantLead() throws Exception {
        for (boolean interrupted : List.of(false, true)) {
            long position = commit.durablePosition() + 1;
            Caller leader = commit("leader", position);
            Caller successor = commit("successor", position + 1);
            Caller quitter = callers.start("quitter", () -> commit.awaitDurable(position + 1, Duration.ofSeconds(1)));
            leader.step();
            if (interrupted) {
                quitter.interrupt();
            } else {
                callers.clock.passSeconds(1);
            }
            assertEquals("flushes to " + (position + 1), quitter.step());
            assertEquals(interrupted ? "returned with the flag" : "returned", quitter.step());
            assertEquals("returned", successor.step());
        }
    }

    @Test
    void aFlagThatIsSetOnEntryStopsOnlyTheInterruptibleForms() throws Exception {
        List<Caller> all = new ArrayList<>();
        for (int form = 0; form < 3; form++) {
            int chosen = form;
            all.add(callers.start("caller", () -> {
                Thread.currentThread().interrupt();
                switch (chosen) {
                    case 0 -> commit.awaitDurableInterruptibly(1);
                    case 1 -> commit.awaitDurable(1, Duration.ofSeconds(1));
                    default -> commit.awaitDurable(1);
                }
            }));
        }
        assertEquals(
                List.of("InterruptedException", "InterruptedException", "flushes to 1"),
                all.stream().map(Caller::state).toList());
    }

    @Test
    void itsTextNamesThePositionAndTheLeader() throws Exception {
        String name = "GroupCommit@" + Integer.toHexString(commit.hashCode());
        Caller leader = commit("writer", 7);
        assertEquals(name + "[durable to 0, led by writer]", commit.toString());
        assertEquals(0, commit.statistics().meanBatch());
        leader.step();
        assertEquals(name + "[durable to 7]", commit.toString());
    }

    @Test
    void aShortFlushThatIsNotFollowedByProgressHasFailed() throws Exception {
        commit = over(upTo -> Math.min(callers.flush(upTo), 1));
        Caller leader = commit("leader", 2);
        assertEquals("flushes to 2", leader.step());
        assertEquals("FinalFailure", leader.step());
        assertEquals(1, commit.durablePosition());
    }

    @Test
    void aTryThatFindsALeaderAsksForNothing() throws Exception {
        Caller leader = commit("leader", 1);
        assertEquals(
                "returned",
                callers.start("try", () -> assertFalse(commit.tryAwaitDurable(9)))
                        .state());
        Caller successor = commit("successor", 2);
        leader.step();
        assertEquals("flushes to 2", successor.step());
    }
}
