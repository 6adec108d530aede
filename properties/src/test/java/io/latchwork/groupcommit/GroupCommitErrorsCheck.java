package io.latchwork.groupcommit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.properties.Errors;
import io.latchwork.testing.Background;
import io.latchwork.testing.Fault.Scenario;
import io.latchwork.testing.Rewritten;
import io.latchwork.testing.Victim;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rewritten.class)
class GroupCommitErrorsCheck {
    private static final List<UnaryOperator<GroupCommit.Builder>> DELAYS = List.of(
            builder -> builder.adaptiveDelay(), builder -> builder.fixedDelay(Duration.ofNanos(1000), 0, () -> 0));

    /** A log whose first flush lasts until the scenario ends it. */
    private static final class Log {
        final CompletableFuture<Void> started = new CompletableFuture<>();
        final CompletableFuture<Void> mayEnd = new CompletableFuture<>();
        final List<Background<?>> others = new ArrayList<>();
        final GroupCommit commit;
        final boolean fails;

        Log(UnaryOperator<GroupCommit.Builder> delay, boolean fails) {
            this.fails = fails;
            commit = delay.apply(GroupCommit.builder(this::flush)).build();
        }

        private long flush(long upTo) throws IOException {
            boolean first = started.complete(null);
            mayEnd.join();
            if (fails && first) {
                throw new IOException("the disk is gone");
            }
            return upTo;
        }

        void commit(long position, Duration timeout) throws Exception {
            try {
                commit.awaitDurable(position, timeout);
                assertFalse(fails, "a failure was forgotten");
            } catch (IOException e) {
                assertTrue(fails, "one caller's error failed the log");
            }
        }

        void startOther(long position) {
            // It outlasts the check, since a stranded follower whose time runs out takes the lead and rescues itself.
            Background<?> other = Background.run(() -> commit(position, Duration.ofMinutes(1)));
            Victim.awaitRest(other.thread());
            others.add(other);
        }

        void assertAllFinish(Victim victim) throws Exception {
            mayEnd.complete(null);
            victim.join();
            for (Background<?> other : others) {
                other.result();
            }
            // Only now, because a newcomer that finds the lead vacant would rescue those who were stranded.
            commit(9, Duration.ofSeconds(5));
        }
    }

    @Test
    void anErrorStrandsNobody() throws Exception {
        List<Scenario> scenarios = new ArrayList<>();
        for (UnaryOperator<GroupCommit.Builder> delay : DELAYS) {
            for (boolean fails : List.of(false, true)) {
                scenarios.add(victim -> givesUp(victim, new Log(delay, fails)));
                scenarios.add(victim -> leads(victim, new Log(delay, fails)));
                scenarios.add(victim -> followsAndThenLeads(victim, new Log(delay, fails)));
            }
        }
        Errors.strikeEverywhere(scenarios);
    }

    private static void givesUp(Victim victim, Log log) throws Exception {
        log.startOther(1);
        log.started.join();
        victim.run(() -> assertTimesOut(log));
        log.startOther(3);
        log.assertAllFinish(victim);
    }

    private static void assertTimesOut(Log log) throws Exception {
        try {
            log.commit.awaitDurable(2, Duration.ofNanos(1));
            throw new AssertionError("a commit returned during the flush before it");
        } catch (TimeoutException expected) {
            assertEquals(0, log.commit.durablePosition());
        }
    }

    private static void leads(Victim victim, Log log) throws Exception {
        victim.start(() -> log.commit(2, Duration.ofMinutes(1)));
        log.startOther(1);
        log.startOther(3);
        log.assertAllFinish(victim);
    }

    private static void followsAndThenLeads(Victim victim, Log log) throws Exception {
        log.startOther(1);
        log.started.join();
        victim.start(() -> log.commit(2, Duration.ofMinutes(1)));
        log.startOther(3);
        log.assertAllFinish(victim);
    }
}
