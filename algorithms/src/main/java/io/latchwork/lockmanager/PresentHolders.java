package io.latchwork.lockmanager;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.internal.Modes;
import io.latchwork.internal.SharedTable;
import io.latchwork.lazyvxid.Vxid;
import java.util.ArrayList;
import java.util.List;

/**
 * The backends whose locks on a key conflict with a mode at one moment. Each is waited for through a lock in the table,
 * so that the wait takes part in deadlock detection: that of its transaction, or else a {@link Departure}.
 */
final class PresentHolders {
    private final LockManager<?> manager;
    private final Locker waiter;
    private final int hash;
    private final List<Object> finishes = new ArrayList<>();

    PresentHolders(LockManager<?> manager, Locker waiter, Object key, int hash, LockMode mode) {
        this.manager = manager;
        this.waiter = waiter;
        this.hash = hash;
        if (Modes.conflict(mode, Modes.WEAK)) {
            manager.fastPath.moveToTable(key, hash);
        }
        manager.table.forEachConflict(waiter, key, hash, mode, (partition, hold) -> {
            Vxid vxid = manager.vxids.running(hold.locker().number);
            finishes.add(vxid != null ? vxid : partition.departureOf(hold, mode));
        });
    }

    /** Returns whether all of them finished within a timeout, given as {@link SharedTable} takes it. */
    boolean await(long nanos) throws DeadlockException, InterruptedException {
        long start = manager.clock.nanoTime();
        for (Object finish : finishes) {
            long left = nanos <= 0 ? nanos : Math.max(0, nanos - (manager.clock.nanoTime() - start));
            if (finish instanceof Vxid vxid) {
                if (!manager.vxids.awaitEnd(waiter.number, vxid, left)) {
                    return false;
                }
            } else if (manager.table.acquire(waiter, finish, hash, LockMode.SHARE, left)) {
                manager.table.release(waiter, finish, hash, Modes.of(LockMode.SHARE));
            } else {
                return false;
            }
        }
        return true;
    }
}
