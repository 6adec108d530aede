package io.latchwork.lockmanager;

import io.latchwork.DeadlockException;
import io.latchwork.LockMode;
import io.latchwork.LockWait;
import io.latchwork.internal.Ending;
import io.latchwork.internal.Hashes;
import io.latchwork.internal.Modes;
import io.latchwork.internal.Parker;
import io.latchwork.internal.Patience;
import io.latchwork.internal.SharedTable;
import io.latchwork.lwlock.LWLock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * The shared lock table, in partitions that each have an {@link LWLock}.
 *
 * <p><b>Protocol.</b> With its key's partition locked, a request is granted, refused, found to be a deadlock at once, or
 * queued (T1). A waiter sleeps until the deadlock timeout (T2), checks once with every partition locked in ascending
 * order (T3), and sleeps on. A release takes its modes away and grants what it can (T4), so a waiter wakes already
 * holding its lock. A waiter that gives up leaves the queue and grants what it can, unless it has been granted the lock
 * meanwhile, which then counts as success (T5).
 *
 * <p><b>Invariants.</b> NoConflict: no two backends hold conflicting modes. NoGrantableWaiter: outside a critical
 * section, each waiter conflicts with a holder or with an earlier request. NothingLeft: an entry exists only while
 * somebody holds or awaits it. NoLastingCycle: whoever closes a cycle checks later, and a new order adds no cycle.
 *
 * <p><b>Linearization points.</b> The critical section that grants, refuses, withdraws or releases.
 *
 * <p><b>Ordering.</b> Everything is plain, under the partition's lock. A grant happens-before the waiter's return
 * through its signal, or through that lock at T5.
 */
final class LockTable implements SharedTable<Locker> {
    /** What a thread dump shows a waiter to be parked on. */
    private record Awaited(Locker locker, Object key, LockMode mode) {}

    private final Partition[] partitions;
    private final Parker parker;
    private final long deadlockNanos;

    LockTable(int partitionCount, Supplier<LWLock> guards, Parker parker, long deadlockNanos) {
        this.parker = parker;
        this.deadlockNanos = deadlockNanos;
        partitions = new Partition[partitionCount];
        for (int i = 0; i < partitionCount; i++) {
            partitions[i] = new Partition(guards.get(), parker);
        }
    }

    @Override
    public void adopt(Locker owner, Object key, int hash, IntSupplier take) {
        Partition partition = partitionOf(hash);
        partition.lock();
        try {
            Hold hold = partition.holdFor(owner, key, hash);
            hold.lock().grant(hold, take.getAsInt());
            partition.dropIfUnused(hold);
        } finally {
            partition.unlock();
        }
    }

    @Override
    public boolean acquire(Locker owner, Object key, int hash, LockMode mode, long nanos)
            throws DeadlockException, InterruptedException {
        Partition partition = partitionOf(hash);
        Hold hold = null;
        Request request = null;
        List<LockWait> cycle;
        partition.lock();
        try {
            hold = partition.holdFor(owner, key, hash);
            SharedLock lock = hold.lock();
            int place = lock.placeFor(hold, mode); // T1
            if (place == SharedLock.GRANT_NOW) {
                lock.grant(hold, Modes.of(mode));
                return true;
            }
            if (nanos == 0) {
                noteWhoIsInTheWay(hold, mode, place);
                return false;
            }
            cycle = Edge.describe(lock.deadlockAt(place, hold, mode));
            if (cycle.isEmpty()) {
                request = new Request(partition, hold, mode);
                lock.enqueue(place, request);
            }
        } finally {
            if (hold != null) {
                partition.dropIfUnused(hold);
            }
            partition.unlock();
        }
        if (request == null) {
            throw new DeadlockException(cycle);
        }
        return await(request, key, hash, nanos);
    }

    @Override
    public void release(Locker owner, Object key, int hash, int modes) {
        Partition partition = partitionOf(hash);
        partition.lock();
        try {
            partition.release(Objects.requireNonNull(partition.findHold(owner, key, hash)), modes); // T4
        } finally {
            partition.unlock();
        }
    }

    /** Shows each other backend's hold that conflicts with a mode, with its partition locked. */
    void forEachConflict(Locker asker, Object key, int hash, LockMode mode, BiConsumer<Partition, Hold> action) {
        Partition partition = partitionOf(hash);
        partition.lock();
        try {
            SharedLock lock = partition.findLock(key, hash);
            for (Hold hold = lock == null ? null : lock.oldest(); hold != null; hold = hold.newer) {
                if (hold.locker() != asker && Modes.conflict(mode, hold.modes)) {
                    action.accept(partition, hold);
                }
            }
        } finally {
            partition.unlock();
        }
    }

    /** Runs {@code first} and then shows every lock, with the whole table standing still. */
    void freezeAndList(Runnable first, Consumer<SharedLock> action) {
        lockAll();
        try {
            first.run();
            for (Partition partition : partitions) {
                partition.forEachLock(action);
            }
        } finally {
            unlockAll();
        }
    }

    private boolean await(Request request, Object key, int hash, long nanos)
            throws DeadlockException, InterruptedException {
        Ending ending;
        try {
            ending = sleep(request, new Awaited(request.locker, key, request.mode), nanos);
        } catch (RuntimeException | Error e) {
            if (!withdraw(request)) {
                release(request.locker, key, hash, Modes.of(request.mode));
            }
            throw e;
        }
        if (ending != Ending.SIGNALLED && withdraw(request)) {
            ending.unlessInterrupted();
            return false;
        }
        if (ending == Ending.INTERRUPTED) {
            Thread.currentThread().interrupt(); // the grant came first
        }
        return true;
    }

    private Ending sleep(Request request, Awaited blocker, long nanos) throws DeadlockException {
        long start = parker.nanoTime();
        if (nanos == FOREVER || nanos > deadlockNanos) {
            Ending ending = request.await(parker, blocker, new Patience(true, true, start + deadlockNanos)); // T2
            if (ending != Ending.TIMED_OUT) {
                return ending;
            }
            List<LockWait> cycle = checkForDeadlock(request); // T3
            if (!cycle.isEmpty()) {
                throw new DeadlockException(cycle);
            }
        }
        return request.await(
                parker,
                blocker,
                nanos == FOREVER ? Patience.UNTIL_INTERRUPTED : new Patience(true, true, start + nanos));
    }

    /** Returns the cycle if the request has been withdrawn as its victim, and otherwise an empty list. */
    private List<LockWait> checkForDeadlock(Request request) {
        lockAll();
        try {
            if (request.granted) {
                return List.of();
            }
            DeadlockSearch search = new DeadlockSearch(request.locker);
            List<LockWait> cycle = Edge.describe(search.findDeadlock());
            if (!cycle.isEmpty()) {
                request.partition.withdraw(request); // at once, or another member could become a victim too
                return cycle;
            }
            for (Map.Entry<SharedLock, List<Request>> queue : search.newQueues().entrySet()) {
                SharedLock lock = queue.getKey();
                lock.reorder(queue.getValue());
                partitionOf(lock.hash).grantWaiters(lock);
            }
            return cycle;
        } finally {
            unlockAll();
        }
    }

    /** Returns false if it is too late, because the lock has been granted. */
    private static boolean withdraw(Request request) {
        request.partition.lock();
        try {
            if (request.locker.waiting == request) { // T5
                try {
                    noteWhoIsInTheWay(
                            request.hold,
                            request.mode,
                            request.hold.lock().queue().indexOf(request));
                } finally {
                    request.partition.withdraw(request);
                }
            }
            return !request.granted;
        } finally {
            request.partition.unlock();
        }
    }

    private static void noteWhoIsInTheWay(Hold hold, LockMode mode, int place) {
        if (hold.locker().inTheWay != null) {
            hold.locker().inTheWay = Edge.describe(hold.lock().edgesFrom(hold, mode, place));
        }
    }

    private void lockAll() {
        for (Partition partition : partitions) {
            partition.lock();
        }
    }

    private void unlockAll() {
        // Backwards, so that someone else who wants them all is woken once.
        for (int i = partitions.length - 1; i >= 0; i--) {
            partitions[i].unlock();
        }
    }

    private Partition partitionOf(int hash) {
        return partitions[Hashes.index(hash, partitions.length)];
    }
}
