package io.latchwork.lazyvxid;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.LockMode;
import io.latchwork.internal.Modes;
import io.latchwork.internal.OwnKey;
import io.latchwork.internal.SharedTable;
import io.latchwork.properties.Stage;
import io.latchwork.properties.Stage.Actor;
import io.latchwork.properties.Stage.Phase;
import io.latchwork.properties.Step;
import io.latchwork.specs.Form;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;

/**
 * Applies steps to {@link LazyVxidLocks} alone. Backend 0 runs the transactions and the others wait for them. The table
 * pauses a waiter before each of its calls, so the owner and other waiters get in between any two.
 */
final class VxidHistory implements SharedTable<Integer>, AutoCloseable {
    enum Goal {
        ENDED_BEFORE_THE_MOVE,
        ANOTHER_WAITER_MOVED_IT,
        WAITED_FOR_THE_END,
        TIMED_OUT,
        OLD_ID_IN_A_NEW_BACKEND
    }

    private record Wait(int backend, Vxid vxid, Form form, Actor actor) {}

    private static final int BACKENDS = 4;

    final Set<Goal> goals = EnumSet.noneOf(Goal.class);
    private final Stage stage = new Stage();
    private final LazyVxidLocks<Integer> locks = new LazyVxidLocks<>(this, BACKENDS);
    private final Map<Vxid, LatchSpec> latches = new LinkedHashMap<>();
    private final List<Wait> waits = new ArrayList<>();
    private final Set<String> entries = new HashSet<>();
    private final Set<Vxid> moved = new HashSet<>();
    private final Set<Vxid> awaited = new HashSet<>();
    private Vxid running;
    private Object adopted;
    private int adoptedHash;
    private Step.Move move;

    VxidHistory() {
        for (int backend = 0; backend < BACKENDS; backend++) {
            locks.connect(backend, backend);
        }
    }

    void apply(Step step) {
        move = step.move();
        switch (step.move()) {
            case CALL -> call(1 + step.choice() % (BACKENDS - 1), step.choice() < 15, step.form());
            case FINISH -> beginOrEnd(step.choice() < 20);
            case PROCEED, EXPIRE, INTERRUPT ->
                step.pick(waits, wait -> true).ifPresent(wait -> {
                    wait.actor().proceed();
                    looked(wait);
                });
        }
        latches.forEach((vxid, latch) -> assertEquals(latch.hasEnded(), vxid.hasEnded()));
        assertEquals(running, locks.running(0));
        List<Vxid> unmoved = new ArrayList<>();
        locks.listUnmoved(BACKENDS, (owner, vxid) -> unmoved.add(vxid));
        assertEquals(running == null || moved.contains(running) ? List.of() : List.of(running), unmoved);
    }

    void drain() {
        if (running != null) {
            beginOrEnd(false);
        }
        for (int calls = 3 * waits.size(); calls > 0; calls--) {
            apply(new Step(Step.Move.PROCEED, Form.PLAIN, 0));
        }
        assertEquals(List.of(), waits, "still waiting after the end");
        assertEquals(Set.of(), entries, "NothingLeft");
    }

    @Override
    public void close() {
        stage.close();
    }

    private void beginOrEnd(boolean reconnect) {
        if (running != null) {
            assertThrows(IllegalStateException.class, () -> locks.begin(0));
            assertThrows(IllegalArgumentException.class, () -> locks.awaitEnd(0, running, 0));
            locks.end(0);
            latches.get(running).end();
            assertFalse(entries.contains(entry(0, new OwnKey(running), Modes.of(LockMode.EXCLUSIVE))), "NothingLeft");
            running = null;
            return;
        }
        assertThrows(IllegalStateException.class, () -> locks.end(0));
        if (reconnect && !latches.isEmpty()) {
            locks.connect(0, 0);
            goals.add(Goal.OLD_ID_IN_A_NEW_BACKEND);
        }
        running = locks.begin(0);
        latches.put(running, new LatchSpec());
        assertEquals(latches.size(), running.localId(), "an id was used again");
    }

    private void call(int backend, boolean older, Form form) {
        if (latches.isEmpty() || waits.stream().anyMatch(wait -> wait.backend() == backend)) {
            return;
        }
        Vxid vxid = List.copyOf(latches.keySet()).get(Math.max(0, latches.size() - (older ? 2 : 1)));
        long nanos = form == Form.TRY ? 0 : form == Form.TIMED ? 1 : FOREVER;
        if (nanos != 0 && vxid.equals(running)) {
            awaited.add(vxid);
        }
        Wait wait = new Wait(backend, vxid, form, stage.start(() -> locks.awaitEnd(backend, vxid, nanos)));
        waits.add(wait);
        if (form == Form.TRY || !vxid.equals(running)) {
            assertSame(Phase.FINISHED, wait.actor().phase(), "UntouchedWithoutWaiters");
        }
        looked(wait);
    }

    private void looked(Wait wait) {
        if (wait.actor().phase() != Phase.FINISHED) {
            return;
        }
        waits.remove(wait);
        Object result = wait.actor().result();
        if (result instanceof AssertionError failure) {
            throw failure;
        } else if (result instanceof Boolean ended) {
            assertEquals(latches.get(wait.vxid()).hasEnded(), ended, "NoEarlyReturn");
            assertTrue(ended || wait.form() == Form.TRY || wait.form() == Form.TIMED);
        } else {
            assertInstanceOf(InterruptedException.class, result);
        }
    }

    @Override
    public void adopt(Integer owner, Object key, int hash, IntSupplier take) {
        stage.pause();
        Vxid vxid = (Vxid) ((OwnKey) key).subject();
        int modes = take.getAsInt();
        if (modes == 0) {
            goals.add(vxid.equals(running) ? Goal.ANOTHER_WAITER_MOVED_IT : Goal.ENDED_BEFORE_THE_MOVE);
        } else {
            assertTrue(vxid.equals(running) && moved.add(vxid), "MovedOnce: " + vxid);
            entries.add(entry(owner, key, modes));
            adopted = key;
            adoptedHash = hash;
        }
    }

    @Override
    public boolean acquire(Integer owner, Object key, int hash, LockMode mode, long nanos) throws InterruptedException {
        boolean waited = false;
        stage.pause();
        while (entries.contains(entry(0, key, Modes.of(LockMode.EXCLUSIVE)))) {
            if (move == Step.Move.INTERRUPT) {
                throw new InterruptedException();
            } else if (move == Step.Move.EXPIRE && nanos != FOREVER) {
                goals.add(Goal.TIMED_OUT);
                return false;
            }
            waited = true;
            stage.pause();
        }
        if (waited) {
            goals.add(Goal.WAITED_FOR_THE_END);
        }
        return entries.add(entry(owner, key, Modes.of(mode)));
    }

    @Override
    public void release(Integer owner, Object key, int hash, int modes) {
        assertTrue(awaited.contains((Vxid) ((OwnKey) key).subject()), "UntouchedWithoutWaiters");
        assertTrue(entries.remove(entry(owner, key, modes)), "released, but not in the table");
    }

    @Override
    public void releaseAdopted(Integer owner, int hash) {
        assertEquals(adoptedHash, hash, "released in another partition");
        release(owner, adopted, hash, Modes.of(LockMode.EXCLUSIVE));
    }

    private static String entry(int owner, Object key, int modes) {
        return owner + " " + key + " " + Modes.list(modes);
    }
}
