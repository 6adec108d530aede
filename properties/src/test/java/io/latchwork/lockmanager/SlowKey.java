package io.latchwork.lockmanager;

import io.latchwork.LockMode;
import io.latchwork.testing.Background;
import java.util.concurrent.Semaphore;

/** A key whose {@code equals} waits for the test, and so keeps a partition of the table locked. */
final class SlowKey {
    private final int hash;
    private final Semaphore gate;

    private SlowKey(int hash, Semaphore gate) {
        this.hash = hash;
        this.gate = gate;
    }

    /** Returns once the partition of this hash is locked. The result unlocks it, and leaves no lock behind. */
    static Background.Action occupyPartition(LockManager<Object> manager, int hash) {
        Semaphore gate = new Semaphore(0);
        Backend<Object> first = manager.connect("slow 1");
        Backend<Object> second = manager.connect("slow 2");
        first.tryLock(new SlowKey(hash, gate), LockMode.SHARE_UPDATE_EXCLUSIVE);
        Background<?> occupier = Background.run(
                        () -> second.tryLock(new SlowKey(hash, gate), LockMode.SHARE_UPDATE_EXCLUSIVE))
                .asleep();
        return () -> {
            gate.release();
            occupier.result();
            first.close();
            second.close();
        };
    }

    @Override
    public boolean equals(Object other) {
        gate.acquireUninterruptibly();
        gate.release();
        return this == other;
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
