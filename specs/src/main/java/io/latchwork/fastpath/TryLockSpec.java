package io.latchwork.fastpath;

import io.latchwork.lockmanager.LockTableSpec;
import io.latchwork.lockmanager.LockTableSpec.Lock;
import io.latchwork.lockmanager.LockTableSpec.Outcome;
import io.latchwork.lockmanager.Mode;
import java.util.List;

/** Locks that nobody waits for. Where they are kept makes no difference. Modes go by PostgreSQL's numbers. */
public final class TryLockSpec {
    private final LockTableSpec table = new LockTableSpec();

    public boolean tryLock(int backend, int key, int mode) {
        return table.request(lock(backend, key, mode), false) == Outcome.GRANTED;
    }

    public boolean unlock(int backend, int key, int mode) {
        return table.unlock(lock(backend, key, mode));
    }

    /** Closes a backend and connects another in its place. */
    public void reconnect(int backend) {
        table.unlockAll(table.held().stream()
                .filter(lock -> lock.backend().equals("b" + backend))
                .toList());
    }

    /** Returns the locks that are held, sorted. */
    public List<String> holders() {
        return table.held().stream()
                .map(lock -> lock.backend() + ":" + lock.key() + ":" + lock.mode())
                .sorted()
                .toList();
    }

    private static Lock lock(int backend, int key, int mode) {
        return new Lock("b" + backend, Integer.toString(key), Mode.numbered(mode));
    }
}
