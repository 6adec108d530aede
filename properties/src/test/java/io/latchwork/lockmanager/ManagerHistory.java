package io.latchwork.lockmanager;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.LockWait;
import io.latchwork.lazyvxid.Vxid;
import io.latchwork.lockmanager.LockTableSpec.Lock;
import io.latchwork.lockmanager.LockTableSpec.Outcome;
import io.latchwork.properties.Stage;
import io.latchwork.properties.Stage.Actor;
import io.latchwork.properties.Stage.Phase;
import io.latchwork.specs.Form;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Applies steps to a lock manager and to its specification, and compares every holder and queue after each. */
final class ManagerHistory implements AutoCloseable {
    enum Goal {
        DEADLOCK_AT_ONCE,
        VICTIM_OF_A_CHECK,
        QUEUE_REORDERED,
        CYCLE_THROUGH_A_TRANSACTION,
        TIMED_OUT,
        GRANT_BEAT_A_TIMEOUT,
        GIVING_UP_GRANTED_ANOTHER
    }

    private static final class Session {
        Backend<String> backend;
        Lock wanted;
        Actor call;
        boolean timed;
        boolean checked;
    }

    final Set<Goal> goals = EnumSet.noneOf(Goal.class);
    private final Stage stage = new Stage();
    private final LockManager<String> manager;
    private final List<Session> sessions = new ArrayList<>();
    private final List<Vxid> begun = new ArrayList<>();
    private LockTableSpec spec = new LockTableSpec();

    ManagerHistory(int slots, int partitions) {
        manager = LockManagerOperations.<String>waiting(1, stage)
                .fastPathSlots(slots)
                .sizes(partitions, partitions)
                .maxBackends(LockStep.BACKENDS)
                .build();
        for (int i = 0; i < LockStep.BACKENDS; i++) {
            sessions.add(new Session());
            sessions.get(i).backend = manager.connect("b" + i);
        }
    }

    void apply(LockStep step) {
        Session session = sessions.get(step.backend());
        if (session.call == null) {
            act(session, step);
        } else if (session.call.phase() == Phase.EXPIRING) {
            noticeExpiry(session);
        } else if (step.move() == LockStep.Move.INTERRUPT) {
            session.call.interrupt();
            session.call.proceed();
            assertInstanceOf(InterruptedException.class, session.call.result());
            gaveUp(session);
        } else if (step.move() == LockStep.Move.EXPIRE && (session.timed || !session.checked)) {
            session.call.expire();
        } else {
            session.call.proceed(); // a spurious wake-up
        }
        settle();
    }

    /** Lets every waiter run its one check and everyone else finish. That must leave nobody waiting. */
    void drain() {
        for (int round = 0; round <= LockStep.BACKENDS; round++) {
            for (Session session : sessions) {
                if (session.call != null && !session.checked && session.call.phase() == Phase.PARKED) {
                    session.call.expire();
                }
                if (session.call != null && session.call.phase() == Phase.EXPIRING) {
                    noticeExpiry(session);
                }
                if (session.call == null) {
                    reconnect(session);
                }
                settle();
            }
        }
        assertEquals(List.of(), observed(), "left after everyone has finished");
    }

    @Override
    public void close() {
        stage.close();
    }

    private void act(Session session, LockStep step) {
        Backend<String> backend = session.backend;
        String key = new String(step.key().toCharArray()); // equal, but never the same object
        Lock lock = lock(backend.name(), key, step.mode());
        switch (step.move()) {
            case LOCK -> request(session, lock, false, () -> backend.lock(key, step.mode()));
            case LOCK_TIMED -> request(session, lock, true, () -> backend.lock(key, step.mode(), Form.TIMEOUT));
            case TRY -> assertEquals(spec.request(lock, false) == Outcome.GRANTED, backend.tryLock(key, step.mode()));
            case UNLOCK -> {
                List<Lock> own = heldBy(backend, ManagerHistory::isKeyed);
                unlock(backend, own.isEmpty() || step.choice() < 10 ? lock : own.get(step.choice() % own.size()));
            }
            case UNLOCK_ALL -> {
                backend.unlockAll();
                spec.unlockAll(heldBy(backend, ManagerHistory::isKeyed));
            }
            case RECONNECT -> reconnect(session);
            case BEGIN_OR_END -> beginOrEnd(backend);
            case AWAIT_END -> {
                if (!begun.isEmpty()) {
                    awaitEnd(session, begun.get(Math.max(0, begun.size() - 1 - step.choice() % 3)));
                }
            }
            case EXPIRE, INTERRUPT -> {}
        }
    }

    private void unlock(Backend<String> backend, Lock lock) {
        LockMode mode = LockMode.valueOf(lock.mode().name());
        if (spec.unlock(lock)) {
            backend.unlock(lock.key(), mode);
        } else {
            assertThrows(IllegalMonitorStateException.class, () -> backend.unlock(lock.key(), mode));
        }
    }

    private void reconnect(Session session) {
        session.backend.close();
        spec.unlockAll(heldBy(session.backend, lock -> true));
        session.backend = manager.connect(session.backend.name());
    }

    private void beginOrEnd(Backend<String> backend) {
        if (backend.vxid().isPresent()) {
            assertTrue(spec.unlock(lock(backend.name(), backend.vxid().get(), LockMode.EXCLUSIVE)));
            backend.end();
        } else {
            Vxid vxid = backend.begin();
            assertFalse(begun.toString().matches(".*\\b" + vxid + "\\b.*"), vxid + " was used before");
            begun.add(vxid);
            spec.request(lock(backend.name(), vxid, LockMode.EXCLUSIVE), false);
        }
    }

    private void awaitEnd(Session session, Vxid vxid) {
        Backend<String> backend = session.backend;
        if (backend.vxid().filter(vxid::equals).isPresent()) {
            assertThrows(IllegalArgumentException.class, () -> backend.awaitEnd(vxid));
        } else {
            request(session, lock(backend.name(), vxid, LockMode.SHARE), false, () -> backend.awaitEnd(vxid));
        }
    }

    private interface Wait {
        void run() throws Exception;
    }

    private void request(Session session, Lock wanted, boolean timed, Wait wait) {
        Callable<Boolean> call = () -> {
            wait.run();
            return true;
        };
        session.wanted = wanted;
        session.timed = timed;
        session.checked = false;
        session.call = stage.start(call);
        if (spec.request(wanted, true) == Outcome.DEADLOCK) {
            if (session.call.isAsleep() && isPassingAWaiterThatForcedNoTransfer(wanted)) {
                session.call.expire();
                session.call.proceed();
            }
            assertInstanceOf(DeadlockException.class, session.call.result());
            goals.add(Goal.DEADLOCK_AT_ONCE);
            session.call = null;
        }
    }

    /** Then that waiter's weak locks were not in the table when it queued, and only the timed check sees them. */
    private boolean isPassingAWaiterThatForcedNoTransfer(Lock wanted) {
        return spec.waiting().stream()
                .anyMatch(lock -> lock.key().equals(wanted.key()) && lock.mode() == Mode.SHARE_UPDATE_EXCLUSIVE);
    }

    private void noticeExpiry(Session session) {
        String name = session.backend.name();
        boolean waits = spec.waiting().contains(session.wanted);
        session.call.proceed();
        Object result = session.call.result();
        if (!waits) {
            goals.add(Goal.GRANT_BEAT_A_TIMEOUT);
        } else if (session.checked) {
            assertEquals(
                    spec.blockers(session.wanted, true),
                    assertInstanceOf(LockTimeoutException.class, result).blockers().stream()
                            .map(LockWait::blocker)
                            .collect(Collectors.toSet()));
            goals.add(Goal.TIMED_OUT);
            gaveUp(session);
        } else if (result instanceof DeadlockException deadlock) {
            assertTrue(spec.mayBeVictim(name), "a needless victim: " + deadlock.getMessage());
            isARealCycle(name, deadlock.cycle());
            goals.add(Goal.VICTIM_OF_A_CHECK);
            gaveUp(session);
        } else {
            LockTableSpec before = spec;
            List<String> observed = observed();
            spec = spec.statesAfterCheck(name).stream()
                    .filter(state -> describe(state.held(), state.waiting()).equals(observed))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("the check by " + name + " left " + observed));
            if (spec != before) {
                goals.add(Goal.QUEUE_REORDERED);
            }
        }
        session.checked = true;
    }

    private void isARealCycle(String victim, List<LockWait> cycle) {
        String next = victim;
        for (LockWait wait : cycle) {
            assertEquals(next, wait.waiter());
            next = wait.blocker();
            assertTrue(
                    spec.blockers(lock(wait.waiter(), wait.key(), wait.mode()), !wait.held())
                            .contains(next),
                    wait + " is not so");
            if (wait.key() instanceof Vxid) {
                goals.add(Goal.CYCLE_THROUGH_A_TRANSACTION);
            }
        }
        assertEquals(victim, next);
    }

    private void gaveUp(Session session) {
        int waiters = spec.waiting().size();
        spec.cancel(session.backend.name());
        if (spec.waiting().size() < waiters - 1) {
            goals.add(Goal.GIVING_UP_GRANTED_ANOTHER);
        }
        session.call = null;
    }

    /** Lets those that the specification has granted return. Nobody else may. */
    private void settle() {
        for (Session session : sessions) {
            if (session.call == null || session.call.phase() == Phase.EXPIRING) {
                continue;
            }
            boolean waits = spec.waiting().contains(session.wanted);
            assertEquals(waits, session.call.isAsleep(), session.wanted + " is asleep");
            if (!waits) {
                if (session.call.phase() == Phase.PARKED) {
                    session.call.proceed();
                }
                assertEquals(true, session.call.result());
                if (!isKeyed(session.wanted)) {
                    spec.unlock(session.wanted);
                }
                session.call = null;
            }
        }
        assertEquals(describe(spec.held(), spec.waiting()), observed());
    }

    private List<String> observed() {
        List<Lock> held = new ArrayList<>();
        List<Lock> waiting = new ArrayList<>();
        Stream.<LockStatus<?>>concat(manager.status().stream(), manager.vxidStatus().stream())
                .forEach(row -> (row.granted() ? held : waiting).add(lock(row.backend(), row.key(), row.mode())));
        return describe(held, waiting);
    }

    private static List<String> describe(List<Lock> held, List<Lock> waiting) {
        return Stream.concat(
                        held.stream()
                                .map(lock -> lock.backend() + " holds " + lock.key() + " " + lock.mode())
                                .sorted(),
                        waiting.stream()
                                .sorted(Comparator.comparing(Lock::key))
                                .map(lock -> lock.backend() + " awaits " + lock.key() + " " + lock.mode()))
                .toList();
    }

    private List<Lock> heldBy(Backend<String> backend, Predicate<Lock> which) {
        return spec.held().stream()
                .filter(lock -> lock.backend().equals(backend.name()) && which.test(lock))
                .toList();
    }

    private static boolean isKeyed(Lock lock) {
        return !lock.key().contains("/");
    }

    private static Lock lock(String backend, Object key, LockMode mode) {
        return new Lock(backend, key.toString(), Mode.valueOf(mode.name()));
    }
}
