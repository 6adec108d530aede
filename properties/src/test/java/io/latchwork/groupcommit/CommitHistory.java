package io.latchwork.groupcommit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.groupcommit.GroupCommitSpec.Outcome;
import io.latchwork.properties.Fault;
import io.latchwork.properties.Stage;
import io.latchwork.properties.Stage.Actor;
import io.latchwork.properties.Stage.Phase;
import io.latchwork.properties.Step;
import io.latchwork.specs.Form;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;

/** Applies steps to a {@link GroupCommit} over a faulty device, and holds it to its specification and invariants. */
final class CommitHistory implements AutoCloseable {
    enum Policy {
        NONE,
        FIXED,
        ADAPTIVE
    }

    enum Goal {
        FOLLOWER_WAS_COVERED,
        FOLLOWER_FAILED,
        FOLLOWER_LED,
        FOLLOWER_GAVE_UP,
        ARRIVAL_TOOK_AN_OFFERED_LEAD,
        SUCCESSOR_CAME_TOO_LATE,
        FOLLOWER_LED_AS_IT_GAVE_UP,
        SHORT_FLUSH_WAS_CONTINUED,
        COHORT_ENDED_A_DELAY,
        INTERRUPTED_THREAD_LED
    }

    private static final long FLUSH_NANOS = 1_000_000;

    private record Call(long position, Form form, Actor actor) {}

    private final Stage stage = new Stage();
    private final GroupCommit commit;
    private final GroupCommitSpec spec;
    final Set<Goal> goals = EnumSet.noneOf(Goal.class);
    private final List<Call> calls = new ArrayList<>();
    private final List<Call> followers = new ArrayList<>();
    private final Set<Call> interrupted = new HashSet<>();
    private final Set<Call> offeredTheLead = new HashSet<>();
    private Call leader;
    private long appended;
    private long requested;
    private long commits;
    private long flushes;
    private int largestBatch;

    private long flushAskedFor;
    private long flushReturns;
    private Throwable flushThrows;
    private final List<String> flusherComplaints = new ArrayList<>();

    CommitHistory(Policy policy, long recovered) {
        appended = recovered;
        spec = new GroupCommitSpec(recovered);
        GroupCommit.Builder builder =
                GroupCommit.builder(this::flush).startingAt(recovered).parker(stage);
        commit = (switch (policy) {
                    case NONE -> builder.noDelay();
                    case FIXED -> builder.fixedDelay(Duration.ofNanos(FLUSH_NANOS), 1, followers::size);
                    case ADAPTIVE -> builder.adaptiveDelay();
                })
                .build();
    }

    void apply(Step step) {
        switch (step.move()) {
            // Most calls append. The others ask for an older position, which may be durable already.
            case CALL -> call(step.choice() < 45 ? ++appended : Math.max(0, appended - step.choice() % 5), step.form());
            case FINISH -> advanceLeader(step.choice());
            case PROCEED ->
                step.pick(calls, call -> call.actor().phase() != Phase.PAUSED).ifPresent(this::proceed);
            case EXPIRE ->
                step.pick(
                                followers,
                                call -> call.form() == Form.TIMED
                                        && call.actor().isAsleep())
                        .ifPresent(call -> call.actor().expire());
            case INTERRUPT ->
                step.pick(followers, call -> call.actor().isAsleep()).ifPresent(this::interrupt);
        }
        assertEquals(List.of(), flusherComplaints);
        assertEquals(spec.durablePosition(), commit.durablePosition());
        assertEquals(List.of(), stage.takeUnparked(), "NoNeedlessWakeup");
    }

    void drain() {
        while (leader != null || !followers.isEmpty()) {
            advanceLeader(0);
        }
        List.copyOf(calls).forEach(this::proceed);
        assertEquals(List.of(), calls);
        CommitStatistics counted = commit.statistics();
        assertEquals(
                List.of(commits, flushes, largestBatch),
                List.of(counted.commits(), counted.flushes(), counted.largestBatch()),
                "commits, flushes and the largest batch");
    }

    @Override
    public void close() {
        stage.close();
    }

    private long flush(long upTo) throws IOException {
        // What is thrown from here would be taken for a failed flush.
        if (Thread.currentThread().isInterrupted()) {
            flusherComplaints.add("the flusher ran with the interrupt flag set");
        }
        flushAskedFor = upTo;
        stage.pause();
        Fault.raise(flushThrows);
        return flushReturns;
    }

    private void call(long position, Form form) {
        Call call = new Call(
                position, form, stage.start(() -> GroupCommitOperations.await(commit, position, form, Form.TIMEOUT)));
        calls.add(call);
        if (spec.outcome(position) != Outcome.PENDING) {
            commits += spec.outcome(position) == Outcome.DURABLE ? 1 : 0;
            settled(call);
        } else if (leader == null) {
            requested = Math.max(requested, position);
            if (!followers.isEmpty()) {
                goals.add(Goal.ARRIVAL_TOOK_AN_OFFERED_LEAD);
            }
            leader = call;
            leaderRan();
        } else if (form == Form.TRY) {
            assertEquals(false, call.actor().result());
            calls.remove(call);
        } else {
            requested = Math.max(requested, position);
            assertEquals(Phase.PARKED, call.actor().phase(), "OneFlushAtATime: it must follow");
            followers.add(call);
            for (Actor woken : stage.takeUnparked()) {
                assertSame(leader.actor(), woken, "NoNeedlessWakeup");
                goals.add(Goal.COHORT_ENDED_A_DELAY);
            }
        }
    }

    private void advanceLeader(int choice) {
        if (leader == null) {
            followers.stream().findFirst().ifPresent(this::proceed);
        } else if (leader.actor().phase() == Phase.PAUSED) {
            endFlush(choice);
        } else {
            stage.advance(FLUSH_NANOS); // outlasts any delay
            proceed(leader);
        }
    }

    private void endFlush(int choice) {
        long before = spec.durablePosition();
        flushThrows = choice >= 57 ? Fault.choose(choice) : null;
        flushReturns = choice == 56 ? before : choice >= 46 ? before + 1 : choice >= 40 ? appended : flushAskedFor;
        if (flushThrows != null) {
            spec.flushThrew();
        } else {
            spec.flushReturned(flushReturns);
        }
        stage.advance(FLUSH_NANOS);
        leader.actor().proceed();

        List<Call> due = new ArrayList<>(
                followers.stream().filter(call -> !isPending(call)).toList());
        followers.removeAll(due);
        if (spec.durablePosition() > before) {
            int batch = due.size() + (isPending(leader) ? 0 : 1);
            flushes++;
            commits += batch;
            largestBatch = Math.max(largestBatch, batch);
        }
        if (isPending(leader)) {
            assertEquals(Phase.PAUSED, leader.actor().phase(), "a short flush must be continued");
            leaderRan();
            goals.add(Goal.SHORT_FLUSH_WAS_CONTINUED);
        } else {
            settled(leader);
            leader = null;
            if (!followers.isEmpty()) {
                offeredTheLead.add(followers.get(0));
                due.add(0, followers.get(0));
            }
        }
        assertEquals(
                due.stream().map(Call::actor).toList(), stage.takeUnparked(), "NoStrandedFollower, NoNeedlessWakeup");
    }

    private void proceed(Call call) {
        boolean expiring = call.actor().phase() == Phase.EXPIRING;
        boolean offered = offeredTheLead.remove(call);
        call.actor().proceed();
        if ((offered || expiring) && leader == null && followers.remove(call)) {
            leader = call;
        }
        if (call.equals(leader)) {
            leaderRan();
            goals.add(expiring ? Goal.FOLLOWER_LED_AS_IT_GAVE_UP : Goal.FOLLOWER_LED);
        } else if (!isPending(call) && !followers.contains(call)) {
            goals.add(settled(call) == Outcome.DURABLE ? Goal.FOLLOWER_WAS_COVERED : Goal.FOLLOWER_FAILED);
        } else if (expiring) {
            Throwable timeout =
                    assertInstanceOf(TimeoutException.class, call.actor().result());
            assertTrue(timeout.getMessage().contains("unknown"));
            gaveUp(call);
        } else {
            assertEquals(Phase.PARKED, call.actor().phase(), "after a spurious wake-up or a lost offer");
            if (offered) {
                goals.add(Goal.SUCCESSOR_CAME_TOO_LATE);
            }
        }
    }

    private void interrupt(Call call) {
        call.actor().interrupt();
        call.actor().proceed();
        if (call.form() == Form.PLAIN) {
            assertEquals(Phase.PARKED, call.actor().phase());
            interrupted.add(call);
        } else if (leader == null) {
            interrupted.add(call);
            followers.remove(call);
            leader = call;
            leaderRan();
        } else {
            assertInstanceOf(InterruptedException.class, call.actor().result());
            gaveUp(call);
        }
    }

    private void gaveUp(Call call) {
        assertFalse(call.actor().keptInterrupt());
        followers.remove(call);
        calls.remove(call);
        goals.add(Goal.FOLLOWER_GAVE_UP);
    }

    private void leaderRan() {
        assertNull(leader.actor().result(), "DurableOnReturn: the leader returned before its flush");
        if (leader.actor().phase() == Phase.PAUSED) {
            assertEquals(requested, flushAskedFor, "one flush must cover everyone who has asked");
            if (interrupted.contains(leader)) {
                goals.add(Goal.INTERRUPTED_THREAD_LED);
            }
        } else {
            long delay = leader.actor().parkedNanos();
            assertTrue(delay > 0 && delay <= FLUSH_NANOS, "NoStrandedFollower: the leader sleeps for " + delay);
        }
    }

    private Outcome settled(Call call) {
        Outcome outcome = spec.outcome(call.position());
        assertEquals(Phase.FINISHED, call.actor().phase(), "a call that is " + outcome + " must end");
        if (outcome == Outcome.DURABLE) {
            assertEquals(true, call.actor().result());
        } else {
            Throwable cause = assertInstanceOf(IOException.class, call.actor().result(), "DurableOnReturn")
                    .getCause();
            assertNotNull(cause);
            assertTrue(
                    flushThrows != null
                            ? cause == flushThrows
                            : cause.getMessage().contains("did not advance"));
        }
        assertEquals(interrupted.contains(call), call.actor().keptInterrupt(), "the interrupt flag");
        calls.remove(call);
        return outcome;
    }

    private boolean isPending(Call call) {
        return spec.outcome(call.position()) == Outcome.PENDING;
    }
}
