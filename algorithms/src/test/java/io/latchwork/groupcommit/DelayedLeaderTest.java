package io.latchwork.groupcommit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.latchwork.groupcommit.SteppedCallers.Caller;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A leader that waits for company, and what can happen to it meanwhile. */
class DelayedLeaderTest {
    private static final String DELAYED = "sleeps for 1000 ms";

    private final SteppedCallers callers = new SteppedCallers();
    private GroupCommit commit =
            builder().fixedDelay(Duration.ofSeconds(1), 0, this::countSiblings).build();

    private GroupCommit.Builder builder() {
        return GroupCommit.builder(callers::flush).parker(callers).stopwatch(callers.clock.stopwatch());
    }

    private int countSiblings() {
        String name = Thread.currentThread().getName();
        if (name.equals("slow") || name.equals("struck")) {
            callers.stop("counts");
        }
        if (name.equals("struck")) {
            throw new ArithmeticException();
        }
        return 0;
    }

    private Caller commit(String name, long position) throws InterruptedException {
        return callers.start(name, () -> commit.awaitDurable(position));
    }

    private String afterTheDelay(Caller leader) throws InterruptedException {
        assertEquals(DELAYED, leader.state());
        callers.clock.passSeconds(1);
        return leader.step();
    }

    @AfterEach
    void endTheCalls() throws InterruptedException {
        callers.abandon();
    }

    @Test
    void aFixedDelayOutlastsArrivalsInterruptsAndTheLeadersTimeout() throws Exception {
        Caller leader = callers.start("leader", () -> commit.awaitDurable(1, Duration.ofMillis(1)));
        assertEquals("sleeps", commit("follower", 2).state());
        assertEquals(List.of(), callers.takeWoken());
        leader.interrupt();
        leader.step();
        assertEquals("flushes to 2", afterTheDelay(leader));
        assertEquals("returned with the flag", leader.step());
    }

    @Test
    void aDelayOfZeroCountsNoSiblings() throws Exception {
        commit = builder().fixedDelay(Duration.ZERO, 0, this::countSiblings).build();
        assertEquals("flushes to 1", commit("struck", 1).state());
    }

    @Test
    void theAdaptiveDelayEndsWhenTheLastOfTheCohortIsBack() throws Exception {
        commit = builder().noDelay().adaptiveDelay().build();
        List<Caller> cohort = List.of(commit("a", 1), commit("b", 1), commit("c", 1));
        callers.clock.passSeconds(4);
        for (Caller caller : cohort) {
            assertEquals("returned", caller.step());
        }
        callers.takeWoken();
        Caller leader = commit("a", 2);
        assertEquals("sleeps for 3000 ms", leader.state());
        commit("b", 3);
        assertEquals(List.of(), callers.takeWoken());
        commit("c", 4);
        assertEquals(List.of("a"), callers.takeWoken());
        assertEquals("flushes to 4", leader.step());
    }

    @Test
    void onlyAPlatformThreadTakesTheLeadFromADelayedVirtualOne() throws Exception {
        Caller deposed = commit("virtual leader", 1);
        assertEquals("sleeps", commit("virtual follower", 2).state());
        Caller usurper = commit("slow", 3);
        assertEquals("counts", usurper.state());
        assertEquals("sleeps", commit("second platform thread", 4).state());
        assertEquals("sleeps", afterTheDelay(deposed));
        usurper.step();
        assertEquals("flushes to 4", afterTheDelay(usurper));
        assertEquals("returned", usurper.step());
        assertEquals(List.of("virtual follower", "virtual leader", "second platform thread"), callers.takeWoken());
        assertEquals("returned", deposed.step());
        assertEquals(3, commit.statistics().waits());
    }

    @Test
    void aVirtualLeaderKeepsTheLeadOnceItFlushes() throws Exception {
        assertEquals("flushes to 1", afterTheDelay(commit("virtual leader", 1)));
        assertEquals("sleeps", commit("platform", 2).state());
    }

    @Test
    void aDeposedLeaderThatIsCoveredMeanwhileFlushesNothing() throws Exception {
        Caller deposed = commit("virtual leader", 1);
        Caller usurper = commit("platform", 2);
        assertEquals("flushes to 2", afterTheDelay(usurper));
        usurper.step();
        assertEquals("returned", deposed.step());
    }

    @Test
    void aDeposedLeaderFollowsForWhatIsLeftOfItsTimeout() throws Exception {
        Caller deposed = callers.start("virtual leader", () -> commit.awaitDurable(1, Duration.ofSeconds(5)));
        commit("platform", 2);
        assertEquals("sleeps for 4000 ms", afterTheDelay(deposed));
        deposed.interrupt();
        assertEquals("InterruptedException", deposed.step());
    }

    @Test
    void aDeposedSuccessorKeepsItsFirstDeadline() throws Exception {
        Caller first = commit("first", 1);
        afterTheDelay(first);
        Caller deposed = callers.start("virtual successor", () -> commit.awaitDurable(2, Duration.ofSeconds(5)));
        callers.clock.passSeconds(2);
        first.step();
        deposed.step();
        commit("platform", 3);
        assertEquals("sleeps for 2000 ms", afterTheDelay(deposed));
        callers.clock.passSeconds(2);
        assertEquals("TimeoutException", deposed.step());
    }

    @Test
    void onlyAVirtualLeaderWithAPlatformFollowerSkipsTheDelay() throws Exception {
        for (String leader : List.of("virtual leader", "platform leader")) {
            for (String follower : List.of("platform follower", "virtual follower")) {
                long position = commit.durablePosition() + 1;
                Caller first = commit("first", position);
                afterTheDelay(first);
                commit(follower, position + 1);
                first.step();
                Caller next = commit(leader, position + 1);
                boolean skips = leader.startsWith("virtual") && follower.startsWith("platform");
                assertEquals("flushes to " + (position + 1), skips ? next.state() : afterTheDelay(next));
                assertEquals("returned", next.step());
            }
        }
    }

    @Test
    void afterALeaderIsStruckItsFollowersAreSparedOneDelay() throws Exception {
        Caller struck = commit("struck", 1);
        Caller follower = commit("follower", 2);
        assertEquals("ArithmeticException", struck.step());
        assertEquals(List.of("follower"), callers.takeWoken());
        assertEquals("flushes to 2", follower.step());
        assertEquals("returned", follower.step());

        assertEquals("ArithmeticException", commit("struck", 3).step());
        assertEquals(DELAYED, commit("next", 4).state(), "nobody was kept waiting");
    }

    @Test
    void aDeposedLeaderThatWakesLateDisturbsNoLaterDelay() throws Exception {
        Caller deposed = commit("virtual leader", 1);
        Caller usurper = commit("platform", 2);
        afterTheDelay(usurper);
        usurper.step();
        commit("virtual next leader", 3);
        assertEquals("returned", deposed.step());
        assertEquals("flushes to 4", afterTheDelay(commit("platform", 4)));
    }
}
