package io.latchwork.checker.runtime;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.step.Operation;
import org.jspecify.annotations.Nullable;

/** A reentrant lock: a monitor or a {@code ReentrantLock}. Any waiter may be the next to get it. */
public final class Mutex {
    private final Cell cell;
    private final boolean parks;

    // Asked only by a thread about itself, so these need no steps.
    private @Nullable Strand owner;
    private int holds;

    /** For a {@code ReentrantLock}. */
    public Mutex(Object lock) {
        this(Strand.current().newCell(lock, "owner", ValueType.REFERENCE, null), true);
    }

    Mutex(Cell cell, boolean parks) {
        this.cell = cell;
        this.parks = parks;
    }

    public void lock() {
        lock(1);
    }

    public boolean tryLock() {
        Strand strand = Strand.current();
        return (isHeldBy(strand) || Waits.attempt(takenBy(strand))) && hold(strand, 1);
    }

    public boolean lockInterruptibly(long nanos) throws InterruptedException {
        Strand strand = Strand.current();
        if (isHeldBy(strand)) {
            ThreadControl.current().refuseIfInterrupted();
        }
        return (isHeldBy(strand) || Waits.interruptibly(takenBy(strand), nanos)) && hold(strand, 1);
    }

    public void unlock() {
        requireHeld();
        unlock(1);
    }

    /** The calling thread's. */
    public int holdCount() {
        return isHeldBy(Strand.current()) ? holds : 0;
    }

    public boolean isLocked() {
        return Strand.current().perform(Operation.PROBE, cell, Mode.SYNC_ACQUIRE, 0, 0) != 0;
    }

    void requireHeld() {
        if (holdCount() == 0) {
            throw new IllegalMonitorStateException("current thread is not owner");
        }
    }

    void putBack() {
        owner = null;
        holds = 0;
    }

    Cell cell() {
        return cell;
    }

    void lock(int count) {
        Strand strand = Strand.current();
        if (!isHeldBy(strand)) {
            Waits.uninterruptibly(takenBy(strand));
        }
        hold(strand, count);
    }

    void unlock(int count) {
        Strand strand = Strand.current();
        strand.journal.lockHolds -= count;
        holds -= count;
        if (holds == 0) {
            owner = null;
            strand.perform(Operation.UNLOCK, cell, Mode.SYNC_RELEASE, 0, 0);
            Loops.afterUnlock(strand);
        }
    }

    /** An initializer that uses a lock from elsewhere depends on whether its thread holds that, and so is not quiet. */
    private boolean isHeldBy(Strand strand) {
        if (cell.origin.initializer() != strand.initializer) {
            strand.noteThatItsIdentityMatters();
        }
        return owner == strand;
    }

    private boolean hold(Strand strand, int count) {
        strand.run.memos().willLock(this);
        owner = strand;
        holds += count;
        strand.journal.lockHolds += count;
        return true;
    }

    private Wait takenBy(Strand strand) {
        return new Wait(
                Operation.LOCK, Operation.TRY_LOCK, cell, 0, strand.bits(cell, ThreadControl.of(strand)), parks);
    }
}
