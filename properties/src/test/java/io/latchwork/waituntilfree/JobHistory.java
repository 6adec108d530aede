package io.latchwork.waituntilfree;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.lwlock.LWLock;
import io.latchwork.lwlock.LWLockOperations;
import io.latchwork.properties.Fault;
import io.latchwork.properties.Stage;
import io.latchwork.properties.Stage.Actor;
import io.latchwork.properties.Stage.Phase;
import io.latchwork.properties.Step;
import io.latchwork.specs.Form;
import io.latchwork.waituntilfree.WaitUntilFreeSpec.Next;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;

/** Applies steps to a {@link WaitUntilFree}, and compares what each caller does next with the specification. */
final class JobHistory implements AutoCloseable {
    enum Goal {
        FOLLOWER_WAS_SERVED,
        FOLLOWER_LED,
        FOLLOWER_WAITED_AGAIN,
        FOLLOWER_HEARD_OF_A_FAILURE,
        FOLLOWER_TIMED_OUT,
        JOB_RAN_AFTER_A_FAILURE,
        KEPT_WORK_WAS_UNDONE_BEFORE_A_FOLLOWER_LOOKED
    }

    private record Task(BooleanSupplier done, WaitUntilFree.Job job) {}

    private record Call(int goal, Task task, int pastFailures, Form form, Actor actor) {}

    private final Stage stage = new Stage();
    private final LWLock lock = LWLockOperations.lock(LWLock.Policy.BARGING, 1, stage);
    private final WaitUntilFree work;
    private final WaitUntilFreeSpec spec;
    final Set<Goal> goals = EnumSet.noneOf(Goal.class);
    private final List<Call> followers = new ArrayList<>();
    private final Map<Integer, Task> keptTasks = new HashMap<>();
    private Call leader;
    private int level;
    private Throwable jobThrows;
    private Throwable lastFailure;

    JobHistory(boolean failureIsFinal) {
        work = new WaitUntilFree(lock, stage, failureIsFinal);
        spec = new WaitUntilFreeSpec(failureIsFinal);
    }

    void apply(Step step) {
        switch (step.move()) {
            case CALL -> call(level + step.choice() % 4, step.choice() < 40, step.form());
            case FINISH -> {
                Call led = leader;
                finishJob(step.choice() >= 50 ? Fault.choose(step.choice()) : null);
                if (led != null && step.choice() / 10 == 4) {
                    undo(led.task());
                }
            }
            case PROCEED ->
                step.pick(followers, call -> step.choice() < 10 || !call.actor().isAsleep())
                        .ifPresent(this::proceed);
            case EXPIRE ->
                step.pick(
                                followers,
                                call -> call.form() == Form.TIMED
                                        && call.actor().isAsleep())
                        .ifPresent(call -> call.actor().expire());
            case INTERRUPT ->
                step.pick(followers, call -> call.actor().isAsleep()).ifPresent(this::interrupt);
        }
        assertEquals(spec.level(), level);
    }

    void drain() {
        while (leader != null || !followers.isEmpty()) {
            finishJob(null);
            if (!followers.isEmpty()) {
                proceed(followers.get(0));
            }
        }
        assertTrue(lock.toString().endsWith("[free]"), "at rest, but " + lock);
    }

    @Override
    public void close() {
        stage.close();
    }

    /** Some callers keep their test and job in fields, and so pass the same objects as others. */
    private void call(int goal, boolean keepsItsTask, Form form) {
        Task task = keepsItsTask ? keptTasks.computeIfAbsent(goal, this::newTask) : newTask(goal);
        int pastFailures = spec.pastFailures();
        Actor actor =
                stage.start(() -> WaitUntilFreeOperations.ensure(work, task.done(), task.job(), form, Form.TIMEOUT));
        looked(new Call(goal, task, pastFailures, form, actor));
    }

    private void undo(Task finished) {
        level = 0;
        spec.undone();
        if (followers.stream().map(Call::task).anyMatch(finished::equals)) {
            goals.add(Goal.KEPT_WORK_WAS_UNDONE_BEFORE_A_FOLLOWER_LOOKED);
        }
    }

    private void finishJob(Throwable fault) {
        if (leader == null) {
            return;
        }
        jobThrows = fault;
        leader.actor().proceed();
        spec.jobEnded(leader.goal(), fault == null);
        if (fault == null) {
            assertEquals(true, leader.actor().result());
        } else {
            lastFailure = fault;
            threwLastFailure(leader);
        }
        leader = null;
        assertEquals(
                List.of(),
                followers.stream().filter(call -> call.actor().isAsleep()).toList(),
                "not woken by the end of a job");
    }

    private void proceed(Call call) {
        boolean expiring = call.actor().phase() == Phase.EXPIRING;
        boolean spurious = call.actor().isAsleep();
        call.actor().proceed();
        if (spurious) {
            assertEquals(Phase.PARKED, call.actor().phase());
            return;
        }
        followers.remove(call);
        if (!expiring) {
            goals.add(
                    switch (looked(call)) {
                        case RETURN -> Goal.FOLLOWER_WAS_SERVED;
                        case THROW -> Goal.FOLLOWER_HEARD_OF_A_FAILURE;
                        case RUN_JOB -> Goal.FOLLOWER_LED;
                        case WAIT -> Goal.FOLLOWER_WAITED_AGAIN;
                    });
        } else if (call.goal() > level && spec.hasFailedSince(call.pastFailures())) {
            threwLastFailure(call);
        } else {
            assertEquals(call.goal() <= level, call.actor().result(), "the result of a timeout");
            goals.add(Goal.FOLLOWER_TIMED_OUT);
        }
    }

    private void interrupt(Call call) {
        call.actor().interrupt();
        call.actor().proceed();
        if (call.form() == Form.PLAIN) {
            assertEquals(Phase.PARKED, call.actor().phase());
        } else {
            assertInstanceOf(InterruptedException.class, call.actor().result());
            followers.remove(call);
        }
    }

    private Next looked(Call call) {
        Next next = spec.look(call.goal(), call.pastFailures());
        switch (next) {
            case RETURN -> assertEquals(true, call.actor().result(), "NoNeedlessJob: it must return");
            case THROW -> threwLastFailure(call);
            case RUN_JOB -> {
                assertEquals(Phase.PAUSED, call.actor().phase(), "DoneOnReturn: it must run its job");
                leader = call;
                if (lastFailure != null) {
                    goals.add(Goal.JOB_RAN_AFTER_A_FAILURE);
                }
            }
            case WAIT -> {
                if (call.form() == Form.TRY) {
                    assertEquals(false, call.actor().result());
                } else {
                    assertEquals(Phase.PARKED, call.actor().phase(), "OneJobAtATime: it must wait");
                    followers.add(call);
                }
            }
        }
        return next;
    }

    private void threwLastFailure(Call call) {
        Throwable thrown =
                assertInstanceOf(ExecutionException.class, call.actor().result(), "NoRunAfterFailure");
        assertSame(lastFailure, thrown.getCause());
    }

    private Task newTask(int goal) {
        return new Task(() -> level >= goal, () -> {
            stage.pause();
            Fault.raise(jobThrows);
            level = goal;
        });
    }
}
