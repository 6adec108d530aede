package io.latchwork.checker.runtime;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.step.Bits;
import io.latchwork.checker.step.Operation;
import io.latchwork.checker.step.Variable;
import io.latchwork.checker.step.Way;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The threads that wait on a monitor or a {@code Condition}. Each has a ticket, and whichever of a signal and the
 * waiter's giving up marks the ticket first has won, so that no signal is spent on a thread that is leaving.
 */
public final class WaitSet {
    private static final long WAITING = 0;
    private static final long SIGNALLED = 1;
    private static final long LEFT = 2;

    /** The tickets, oldest first. */
    private record Line(List<Cell> tickets) implements Named {
        @Override
        public long nameInSteps() {
            long name = 1;
            for (Cell ticket : tickets) {
                name = Bits.mix(name, ticket.key());
            }
            return name;
        }
    }

    /** One wait of the calling thread. Making it joins the line and gives up the lock. */
    private final class Waiter {
        private final Strand strand = Strand.current();
        private final Cell ticket = strand.newCell(lock(mutex), "waiter", ValueType.BYTE, (byte) WAITING);
        private final int holds = mutex.holdCount();
        private long seen;

        Waiter() {
            List<Cell> tickets = tickets();
            tickets.add(ticket);
            setTickets(tickets);
            mutex.unlock(holds);
        }

        /** Returns false if it has seen the interrupt flag set, and is still in the line. */
        boolean sleep(long nanos, @Nullable Cell interruptFlag) {
            seen = !VirtualTime.blocks(nanos)
                    ? strand.perform(Operation.TIMED_WAIT, ticket, Mode.SYNC_ONLY, WAITING, LEFT)
                    : strand.perform(Operation.WAIT, ticket, Mode.SYNC_ONLY, SIGNALLED, LEFT, interruptFlag, nanos);
            if (strand.way() == Way.TIMEOUT) {
                leave();
            }
            return strand.way() != Way.INTERRUPT;
        }

        void leave() {
            seen = strand.perform(Operation.LEAVE, ticket, Mode.SYNC_ONLY, WAITING, LEFT);
        }

        /** Returns whether it was woken, by a signal or for no reason, rather than by the time or an interrupt. */
        boolean relock() {
            boolean woken = seen != WAITING;
            if (woken) {
                strand.noteEffect(); // it has used up a signal, or lost its place in the queue
            }
            mutex.lock(holds);
            List<Cell> tickets = seen == SIGNALLED ? new ArrayList<>() : tickets();
            if (tickets.remove(ticket)) {
                setTickets(tickets);
            }
            return woken;
        }
    }

    private final Mutex mutex;

    /** A condition signals the thread that has waited longest, and a monitor any. */
    private final boolean isCondition;

    /** Holds a {@link Line}, or null if nobody waits. Guarded by the mutex. */
    private final Cell line;

    /** For a {@code Condition}. */
    public WaitSet(Mutex mutex) {
        this(mutex, true, Strand.current().nextOrigin(null));
    }

    WaitSet(Mutex mutex, boolean isCondition, Origin origin) {
        this.mutex = mutex;
        this.isCondition = isCondition;
        this.line = Cell.modelling(lock(mutex), "waiters", ValueType.REFERENCE, Variable.Role.BOOKKEEPING, origin);
    }

    public Mutex mutex() {
        return mutex;
    }

    /** As {@code Object.wait}, which looks at the interrupt flag once it has the monitor again. False on a timeout. */
    public boolean waitForNotify(long nanos) throws InterruptedException {
        mutex.requireHeld();
        ThreadControl self = ThreadControl.current();
        self.refuseIfInterrupted();
        Waiter waiter = new Waiter();
        if (!waiter.sleep(nanos, self.interruptFlag)) {
            waiter.leave();
        }
        if (waiter.relock()) {
            return true;
        }
        self.refuseIfInterrupted();
        VirtualTime.expire(nanos);
        return false;
    }

    /** As {@code Condition.await}, which settles why it woke before it takes the lock again. False on a timeout. */
    public boolean awaitSignal(long nanos) throws InterruptedException {
        ThreadControl self = ThreadControl.current();
        self.refuseIfInterrupted();
        mutex.requireHeld();
        Waiter waiter = new Waiter();
        boolean interrupted = !VirtualTime.blocks(nanos) && self.clearInterrupt();
        if (interrupted || nanos <= 0) {
            waiter.leave();
        } else if (!waiter.sleep(nanos, self.interruptFlag)) {
            interrupted = self.clearInterrupt();
            waiter.leave();
        }
        if (nanos > 0) {
            self.mayHaveParked();
        }
        boolean woken = waiter.relock();
        if (interrupted && !woken) {
            throw new InterruptedException();
        } else if (interrupted) {
            self.restoreInterrupt();
        } else if (!woken) {
            VirtualTime.expire(nanos);
        }
        return woken;
    }

    public void awaitSignalUninterruptibly() {
        mutex.requireHeld();
        ThreadControl self = ThreadControl.current();
        Waiter waiter = new Waiter();
        boolean interrupted = false;
        while (!waiter.sleep(VirtualTime.FOREVER, ThreadControl.interruptsAreWatched() ? self.interruptFlag : null)) {
            interrupted |= self.clearInterrupt();
        }
        self.mayHaveParked();
        waiter.relock();
        if (interrupted) {
            self.restoreInterrupt();
        }
    }

    public void signal() {
        mutex.requireHeld();
        List<Cell> tickets = tickets();
        boolean signalled = false;
        while (!signalled && !tickets.isEmpty()) {
            signalled = signal(tickets.remove(isCondition ? 0 : Strand.current().choose(tickets.size())));
            setTickets(tickets);
        }
    }

    public void signalAll() {
        mutex.requireHeld();
        List<Cell> tickets = tickets();
        if (!tickets.isEmpty()) {
            tickets.forEach(WaitSet::signal);
            setTickets(List.of());
        }
    }

    private static boolean signal(Cell ticket) {
        Strand.current().noteEffect(); // it leaves the line, even if its thread had given up
        return Strand.current().perform(Operation.NOTIFY, ticket, Mode.SYNC_ONLY, WAITING, SIGNALLED) == WAITING;
    }

    private List<Cell> tickets() {
        return Accesses.read(Strand.current(), line, Mode.PLAIN) instanceof Line waiting
                ? new ArrayList<>(waiting.tickets)
                : new ArrayList<>();
    }

    private void setTickets(List<Cell> tickets) {
        Accesses.write(Strand.current(), line, Mode.PLAIN, tickets.isEmpty() ? null : new Line(List.copyOf(tickets)));
    }

    private static Object lock(Mutex mutex) {
        return Objects.requireNonNull(mutex.cell().holder());
    }
}
