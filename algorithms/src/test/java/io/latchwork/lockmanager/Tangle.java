package io.latchwork.lockmanager;

import io.latchwork.LockMode;
import io.latchwork.internal.Modes;
import io.latchwork.internal.OwnKey;
import io.latchwork.internal.Stopwatch;
import java.util.ArrayList;
import java.util.List;

/** Holders and queues that one thread builds, with any cycles left in them. Even and odd keys have a partition each. */
final class Tangle {
    final Interludes others = new Interludes();
    private final List<Partition> partitions = List.of(newPartition(), newPartition());
    private final List<OwnKey> keys = new ArrayList<>();
    private int lockers;
    private long waitsBegun;

    Locker newLocker() {
        return new Locker("b" + lockers, lockers++);
    }

    /** Asks for a mode that the locker does not hold, and returns the locker. */
    Locker request(Locker locker, int key, LockMode mode) {
        Partition partition = partitions.get(key % 2);
        Hold hold = partition.holdFor(locker, keyOf(key), key);
        int place = hold.lock().placeFor(hold, mode);
        if (place == SharedLock.GRANT_NOW) {
            hold.lock().grant(hold, Modes.of(mode));
        } else {
            hold.lock().enqueue(place, new Request(partition, hold, mode));
            waitsBegun++;
        }
        return locker;
    }

    Locker newRequest(int key, LockMode mode) {
        return request(newLocker(), key, mode);
    }

    void release(Locker locker, int key, LockMode mode) {
        Partition partition = partitions.get(key % 2);
        partition.release(partition.findHold(locker, keyOf(key), key), Modes.of(mode));
    }

    void withdraw(Locker waiter) {
        waiter.waiting.partition.withdraw(waiter.waiting);
    }

    /** Returns null if nobody holds or awaits the key. */
    SharedLock lockOf(int key) {
        return partitions.get(key % 2).findLock(keyOf(key), key);
    }

    boolean probe(Locker waiter) {
        return CycleProbe.meetsCycleThrough(waiter.waiting, waitsBegun);
    }

    boolean isNotedAsClear(int key) {
        return lockOf(key).clearAt == waitsBegun;
    }

    private OwnKey keyOf(int key) {
        while (keys.size() <= key) {
            keys.add(new OwnKey(keys.size()));
        }
        return keys.get(key);
    }

    private Partition newPartition() {
        return new Partition(others.newGuard(), others, Stopwatch.STOPPED);
    }
}
