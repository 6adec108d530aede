package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import org.jspecify.annotations.Nullable;

/** A reentrant lock: a monitor or a {@code ReentrantLock}. Any waiter may be the next to get it. */
public final class Mutex {
    private final Cell cell;

    // Asked only by a thread about itself, so these need no events.
    private @Nullable Strand owner;
    private int holds;

    public Mutex(Object lock) {
        this(lock, "owner", Strand.current().nextOrigin());
    }

    Mutex(Object lock, String name, Origin origin) {
        cell = Cell.modelling(lock, name, ValueType.REFERENCE, null, origin);
        cell.isMutex = true;
    }

    public void lock() {
        lock(1);
    }

    public boolean tryLock() {
        Strand strand = Strand.current();
        return (owner == strand || Waits.attempt("lock", cell, takenBy(strand))) && hold(strand, 1);
    }

    public boolean lockInterruptibly(long nanos) throws InterruptedException {
        Strand strand = Strand.current();
        if (owner == strand) {
            strand.control().refuseIfInterrupted();
        }
        return (owner == strand || Waits.interruptibly("lock", cell, takenBy(strand), nanos)) && hold(strand, 1);
    }

    public void unlock() {
        requireHeld();
        unlock(1);
    }

    /** The calling thread's. */
    public int holdCount() {
        return owner == Strand.current() ? holds : 0;
    }

    public boolean isLocked() {
        return Strand.current()
                        .perform(Request.access("read", cell, Mode.SYNC_ACQUIRE, Rule.READ)
                                .withTiming(Request.Timing.PROBES))
                != null;
    }

    void requireHeld() {
        if (holdCount() == 0) {
            throw new IllegalMonitorStateException("current thread is not owner");
        }
    }

    Cell cell() {
        return cell;
    }

    void lock(int count) {
        Strand strand = Strand.current();
        if (owner != strand) {
            Waits.uninterruptibly("lock", cell, takenBy(strand));
        }
        hold(strand, count);
    }

    void unlock(int count) {
        Strand strand = Strand.current();
        strand.journal.lockHolds -= count;
        holds -= count;
        if (holds == 0) {
            owner = null;
            strand.perform(Request.access("unlock", cell, Mode.SYNC_RELEASE, seen -> null)
                    .withTiming(Request.Timing.SEEN_ONLY_BY_PROBES));
            strand.journal.afterUnlock();
        }
    }

    private boolean hold(Strand strand, int count) {
        owner = strand;
        holds += count;
        strand.journal.lockHolds += count;
        return true;
    }

    private static Rule takenBy(Strand strand) {
        return seen -> seen == null ? strand.control() : Rule.Answer.BLOCKED;
    }
}
