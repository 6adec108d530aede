package io.latchwork.lockmanager;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.properties.Stage;
import io.latchwork.properties.Stage.Actor;
import io.latchwork.properties.Stage.Phase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Drives a lock manager of the default sizes step by step, as sessions drive PostgreSQL. */
final class Script implements AutoCloseable {
    private final Stage stage = new Stage();
    final LockManager<String> manager =
            LockManagerOperations.<String>waiting(1, stage).build();
    private final Map<String, Backend<String>> backends = new HashMap<>();
    private final Map<String, Actor> waiters = new LinkedHashMap<>();
    private final List<String> woken = new ArrayList<>();
    /** What the last call that ended returned or threw. */
    Object lastResult;

    /** Connects these in order, after others have come and gone, which must make no difference. */
    Script(List<String> names) {
        names.stream().map(manager::connect).toList().forEach(Backend::close);
        names.forEach(this::backend);
    }

    Backend<String> backend(String name) {
        assertFalse(waiters.containsKey(name), name + " is waiting");
        return backends.computeIfAbsent(name, manager::connect);
    }

    /** Returns "granted", "deadlock" or "waits". A waiter has not yet checked for a deadlock. */
    String lock(String name, String key, LockMode mode) {
        Backend<String> backend = backend(name);
        return call(name, () -> {
            backend.lock(key, mode);
            return true;
        });
    }

    String call(String name, Callable<?> call) {
        return outcome(name, stage.start(call));
    }

    /** Ends a waiter's timed park: the deadlock timeout, or its own. */
    String expire(String name) {
        Actor actor = waiters.remove(name);
        assertTrue(actor.parkedNanos() > 0, name + " is not in a timed wait");
        actor.expire();
        actor.proceed();
        return outcome(name, actor);
    }

    /** Releases everything, and returns the backends that have been granted a lock since the last call. */
    List<String> end(String name) {
        Backend<String> backend = backend(name);
        backend.vxid().ifPresent(vxid -> backend.end());
        backend.unlockAll();
        return takeWoken();
    }

    List<String> takeWoken() {
        settle();
        List<String> taken = List.copyOf(woken);
        woken.clear();
        return taken;
    }

    List<String> rows() {
        return manager.status().stream()
                .map(row -> row.backend() + ":" + row.key() + ":" + row.mode() + ":"
                        + (row.fastPath() ? "fast" : row.granted() ? "held" : "waiting"))
                .sorted()
                .toList();
    }

    @Override
    public void close() {
        stage.close();
    }

    private String outcome(String name, Actor actor) {
        if (actor.phase() != Phase.FINISHED) {
            waiters.put(name, actor);
            settle();
            return "waits";
        }
        lastResult = actor.result();
        settle();
        if (lastResult instanceof DeadlockException) {
            end(name);
            return "deadlock";
        }
        return lastResult.equals(true) ? "granted" : "refused";
    }

    private void settle() {
        for (String name : List.copyOf(waiters.keySet())) {
            Actor actor = waiters.get(name);
            if (!actor.isAsleep()) {
                actor.proceed();
                if (actor.phase() == Phase.FINISHED) {
                    assertEquals(true, waiters.remove(name).result());
                    woken.add(name);
                }
            }
        }
    }
}
