package io.latchwork.fastpath;

import io.latchwork.LockMode;
import io.latchwork.internal.Parker;
import io.latchwork.lockmanager.Backend;
import io.latchwork.lockmanager.LockManager;
import io.latchwork.lockmanager.LockManagerOperations;
import io.latchwork.specs.Caller;
import io.latchwork.specs.Values;
import java.util.ArrayList;
import java.util.List;

/** The arguments are a backend, a key, and a mode by PostgreSQL's number. */
public class FastPathOperations {
    private static final LockMode[] MODES = LockMode.values();

    private final LockManager<Integer> manager;
    private final List<Backend<Integer>> backends = new ArrayList<>();

    public FastPathOperations() {
        this(Parker.system());
    }

    public FastPathOperations(Parker parker) {
        manager = LockManagerOperations.impatient(1, parker);
        for (int i = 0; i < 3; i++) {
            backends.add(manager.connect("b" + i));
        }
    }

    public boolean tryLock(@Caller int backend, @Values(0) int key, @Values({3, 5}) int mode) {
        return backends.get(backend).tryLock(key, MODES[mode - 1]);
    }

    public boolean unlock(@Caller int backend, @Values(0) int key, @Values({3, 5}) int mode) {
        try {
            backends.get(backend).unlock(key, MODES[mode - 1]);
            return true;
        } catch (IllegalMonitorStateException e) {
            return false;
        }
    }

    public void reconnect(@Caller int backend) {
        backends.get(backend).close();
        backends.set(backend, manager.connect("b" + backend));
    }

    public List<String> holders() {
        return manager.status().stream()
                .map(row -> row.backend() + ":" + row.key() + ":" + row.mode())
                .sorted()
                .toList();
    }
}
