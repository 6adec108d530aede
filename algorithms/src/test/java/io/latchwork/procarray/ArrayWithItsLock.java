package io.latchwork.procarray;

import io.latchwork.groupclog.GroupUpdate;
import io.latchwork.lwlock.LWLock;

/** Lets a test in another package keep a member waiting for the array lock. */
public final class ArrayWithItsLock {
    public final ProcArray array;
    private LWLock arrayLock;

    public ArrayWithItsLock() {
        array = new ProcArray(8, 1, Layout.DENSE, LWLock::new, (lock, action) -> {
            arrayLock = lock;
            return new GroupUpdate<>(lock, action);
        });
    }

    public LWLock lock() {
        return arrayLock;
    }
}
