package io.latchwork.fastpath;

import io.latchwork.LockMode;
import io.latchwork.internal.Modes;
import io.latchwork.internal.OwnKey;
import io.latchwork.internal.SharedTable;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;

/** The least that a table must be: one monitor, and no queue. A wait with a timeout gives up at once. */
public final class ToyTable implements SharedTable<Integer> {
    private static final int KEYS = 3;

    private final ToIntFunction<Object> numberOfKey;
    private final int[] held;
    private final Object[] adopted;

    public ToyTable(int backends, ToIntFunction<Object> numberOfKey) {
        this.numberOfKey = numberOfKey;
        held = new int[backends * KEYS];
        adopted = new Object[backends];
    }

    @Override
    public synchronized void adopt(Integer owner, Object key, int hash, IntSupplier take) {
        int modes = take.getAsInt();
        if ((held[indexOf(owner, key)] & modes) != 0) {
            throw new AssertionError("a lock entered the table twice");
        }
        held[indexOf(owner, key)] |= modes;
        if (modes != 0 && key instanceof OwnKey) {
            adopted[owner] = key;
        }
    }

    @Override
    public synchronized boolean acquire(Integer owner, Object key, int hash, LockMode mode, long nanos)
            throws InterruptedException {
        while (Modes.conflict(mode, heldByOthers(owner, key))) {
            if (nanos != FOREVER) {
                return false;
            }
            wait();
        }
        held[indexOf(owner, key)] |= Modes.of(mode);
        return true;
    }

    @Override
    public synchronized void release(Integer owner, Object key, int hash, int modes) {
        if ((held[indexOf(owner, key)] & modes) != modes) {
            throw new AssertionError("NeverAbsent: a lock that was released in the table is not there");
        }
        held[indexOf(owner, key)] &= ~modes;
        notifyAll();
    }

    @Override
    public synchronized void releaseAdopted(Integer owner, int hash) {
        release(owner, adopted[owner], hash, Modes.of(LockMode.EXCLUSIVE));
    }

    public synchronized boolean isEmpty() {
        int all = 0;
        for (int modes : held) {
            all |= modes;
        }
        return all == 0;
    }

    private int heldByOthers(int owner, Object key) {
        int modes = 0;
        for (int other = 0; other * KEYS < held.length; other++) {
            modes |= other == owner ? 0 : held[indexOf(other, key)];
        }
        return modes;
    }

    private int indexOf(int owner, Object key) {
        return owner * KEYS + numberOfKey.applyAsInt(key);
    }
}
