package io.latchwork.lwlock;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.lwlock.LWLock.Policy;
import io.latchwork.lwlock.WaitQueueSpec.Mode;
import io.latchwork.lwlock.WaitQueueSpec.Waiter;
import io.latchwork.properties.Stage;
import io.latchwork.properties.Stage.Actor;
import io.latchwork.properties.Stage.Phase;
import io.latchwork.properties.Step;
import io.latchwork.specs.Form;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeoutException;

/** Applies steps to a lock and to its specification, and compares the holders and the wake-ups after each. */
final class LockHistory implements AutoCloseable {
    enum Goal {
        WOKEN_WAITER_LOST_THE_RACE,
        PICKED_WAITER_GAVE_UP_AND_WOKE_ANOTHER,
        QUEUED_WRITER_GAVE_UP_AND_WOKE_A_READER,
        DOWNGRADE_WOKE_A_READER,
        LAST_WOKEN_READER_WOKE_ANOTHER,
        UNTIL_FREE_WAITER_WALKED_AWAY,
        PLAIN_WAIT_WAS_INTERRUPTED
    }

    private record Call(Waiter waiter, Form form, Actor actor) {}

    private final Stage stage;
    private final LWLock lock;
    private final WaitQueueSpec spec;
    final Set<Goal> goals = EnumSet.noneOf(Goal.class);
    private final List<Call> waiting = new ArrayList<>();
    private final Map<Actor, Waiter> waiters = new HashMap<>();
    private final boolean someAreVirtual;
    private final Set<Call> interrupted = new HashSet<>();

    LockHistory(Policy policy, boolean someAreVirtual) {
        this.someAreVirtual = someAreVirtual;
        stage = new Stage();
        lock = LWLockOperations.lock(policy, 1, stage);
        spec = new WaitQueueSpec(policy == Policy.FAIR_TO_WRITERS);
    }

    void apply(Step step) {
        switch (step.move()) {
            case CALL ->
                call(List.of(Mode.values()).get(step.choice() % 3), step.form(), someAreVirtual && step.choice() < 30);
            case FINISH -> release(step.choice());
            case PROCEED ->
                step.pick(waiting, call -> step.choice() < 10 || !call.actor().isAsleep())
                        .ifPresent(this::proceed);
            case EXPIRE ->
                step.pick(
                                waiting,
                                call -> call.form() == Form.TIMED
                                        && call.actor().isAsleep())
                        .ifPresent(call -> call.actor().expire());
            case INTERRUPT ->
                step.pick(waiting, call -> call.actor().isAsleep()).ifPresent(this::interrupt);
        }
        compare();
    }

    /** Lets everyone finish. Only those who were unparked may run, so a stranded waiter stays. */
    void drain() {
        while (true) {
            Call awake = waiting.stream()
                    .filter(call -> !call.actor().isAsleep())
                    .findFirst()
                    .orElse(null);
            if (awake != null) {
                proceed(awake);
            } else if (!spec.holders().equals("free")) {
                release(0);
            } else {
                break;
            }
            compare();
        }
        assertEquals(List.of(), waiting.stream().map(Call::waiter).toList(), "NoStrandedWaiter");
        assertTrue(lock.toString().endsWith("[free]"), "QueueFlags: at rest, but " + lock);
    }

    Waiter call(Mode mode, Form form, boolean virtual) {
        Waiter waiter = new Waiter(waiters.size(), mode);
        if (virtual) {
            spec.markVirtual(waiter);
        }
        Call call = new Call(
                waiter, form, stage.start(() -> LWLockOperations.acquire(lock, mode, form, Form.TIMEOUT), virtual));
        waiters.put(call.actor(), waiter);
        waiting.add(call);
        if (form == Form.TRY) {
            finished(call, spec.tryLock(mode));
        } else {
            attempted(call, spec.arrive(waiter));
        }
        return waiter;
    }

    /** Releases a hold, and returns whom the lock woke. One choice in six is misuse, and one is a downgrade. */
    List<Waiter> release(int choice) {
        boolean exclusive = spec.holders().equals("exclusive");
        if (choice % 6 == 5 || spec.holders().equals("free")) {
            assertThrows(
                    IllegalMonitorStateException.class,
                    exclusive ? lock::unlockShared : choice < 30 ? lock::unlockExclusive : lock::downgrade);
        } else if (!exclusive) {
            lock.unlockShared();
            spec.unlockShared();
        } else if (choice % 6 == 4) {
            lock.downgrade();
            spec.downgrade();
            reachIfAnyoneWoke(Goal.DOWNGRADE_WOKE_A_READER);
        } else {
            lock.unlockExclusive();
            spec.unlockExclusive();
        }
        return compare();
    }

    @Override
    public void close() {
        stage.close();
    }

    private void proceed(Call call) {
        boolean expiring = call.actor().phase() == Phase.EXPIRING;
        call.actor().proceed();
        if (expiring) {
            if (call.waiter().mode() == Mode.UNTIL_FREE) {
                assertInstanceOf(TimeoutException.class, call.actor().result());
            } else {
                assertEquals(false, call.actor().result());
            }
            gaveUp(call);
        } else if (spec.isQueued(call.waiter())) {
            attempted(call, false);
        } else if (call.waiter().mode() == Mode.UNTIL_FREE) {
            finished(call, false);
            goals.add(Goal.UNTIL_FREE_WAITER_WALKED_AWAY);
        } else if (attempted(call, spec.retry(call.waiter()))) {
            reachIfAnyoneWoke(Goal.LAST_WOKEN_READER_WOKE_ANOTHER);
        } else {
            goals.add(Goal.WOKEN_WAITER_LOST_THE_RACE);
        }
    }

    private void interrupt(Call call) {
        call.actor().interrupt();
        call.actor().proceed();
        if (call.form() == Form.PLAIN) {
            interrupted.add(call);
            goals.add(Goal.PLAIN_WAIT_WAS_INTERRUPTED);
            attempted(call, false);
        } else {
            assertInstanceOf(InterruptedException.class, call.actor().result());
            gaveUp(call);
        }
    }

    private void gaveUp(Call call) {
        boolean queued = spec.isQueued(call.waiter());
        spec.giveUp(call.waiter());
        finished(call, call.actor().result());
        reachIfAnyoneWoke(
                queued ? Goal.QUEUED_WRITER_GAVE_UP_AND_WOKE_A_READER : Goal.PICKED_WAITER_GAVE_UP_AND_WOKE_ANOTHER);
    }

    private boolean attempted(Call call, boolean granted) {
        if (granted) {
            finished(call, true);
        } else {
            assertEquals(Phase.PARKED, call.actor().phase(), call.waiter() + " must wait");
        }
        return granted;
    }

    private void finished(Call call, Object result) {
        assertEquals(Phase.FINISHED, call.actor().phase(), call.waiter() + " must return");
        assertEquals(result, call.actor().result(), "the result of " + call.waiter());
        assertEquals(interrupted.contains(call), call.actor().keptInterrupt(), "the interrupt flag");
        waiting.remove(call);
    }

    private void reachIfAnyoneWoke(Goal goal) {
        if (!compare().isEmpty()) {
            goals.add(goal);
        }
    }

    private List<Waiter> compare() {
        List<Waiter> woken = stage.takeUnparked().stream().map(waiters::get).toList();
        assertEquals(spec.takeWakeUps(), woken, "who is woken");
        assertEquals(spec.holders(), lock.toString().replaceAll(".*\\[|[,\\]].*", ""), "the holders");
        return woken;
    }
}
