package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.schedule.Rule.Answer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The threads that wait on a monitor or a {@code Condition}. Each has a ticket, and whichever of a signal and the
 * waiter's giving up marks the ticket first has won, so that no signal is spent on a thread that is leaving.
 */
public final class WaitSet {
    private enum Ticket {
        WAITING,
        SIGNALLED,
        LEFT
    }

    private static final Rule AWAIT_SIGNAL = seen -> seen == Ticket.SIGNALLED ? Answer.READ_ONLY : Answer.BLOCKED;
    private static final Rule LEAVE_EARLY = seen -> seen == Ticket.WAITING ? Ticket.LEFT : Answer.BLOCKED;
    private static final Rule LEAVE = seen -> seen == Ticket.WAITING ? Ticket.LEFT : Answer.READ_ONLY;
    private static final Rule SIGNAL = seen -> seen == Ticket.WAITING ? Ticket.SIGNALLED : Answer.READ_ONLY;

    private final Mutex mutex;
    private final boolean firstComeFirstServed;

    /** Guarded by the mutex. */
    private final List<Cell> tickets = new ArrayList<>();

    public WaitSet(Mutex mutex, boolean firstComeFirstServed) {
        this.mutex = mutex;
        this.firstComeFirstServed = firstComeFirstServed;
    }

    public Mutex mutex() {
        return mutex;
    }

    /** Returns false on a timeout. */
    public boolean await(long nanos) throws InterruptedException {
        mutex.requireHeld();
        Strand strand = Strand.current();
        strand.control().refuseIfInterrupted();
        if (waitOnce(strand, true, nanos)) {
            return true;
        }
        strand.control().refuseIfInterrupted();
        strand.time().expire(nanos);
        return false;
    }

    public void awaitUninterruptibly() {
        mutex.requireHeld();
        waitOnce(Strand.current(), false, VirtualTime.FOREVER);
    }

    public void signal() {
        mutex.requireHeld();
        Strand strand = Strand.current();
        while (!tickets.isEmpty()) {
            Object choice = firstComeFirstServed || tickets.size() == 1
                    ? (Object) 0
                    : strand.perform(Request.choice("pick a waiter", tickets.size()));
            if (signal(strand, tickets.remove((int) Objects.requireNonNull(choice)))) {
                return;
            }
        }
    }

    public void signalAll() {
        mutex.requireHeld();
        while (!tickets.isEmpty()) {
            signal(Strand.current(), tickets.remove(0));
        }
    }

    private static boolean signal(Strand strand, Cell ticket) {
        return strand.perform(Request.access("notify", ticket, Mode.SYNC_ONLY, SIGNAL)) == Ticket.WAITING;
    }

    /** Returns whether it was woken, by a signal or for no reason, rather than by the time or an interrupt. */
    private boolean waitOnce(Strand strand, boolean interruptible, long nanos) {
        Cell ticket = Cell.modelling(
                Objects.requireNonNull(mutex.cell().holder()), "waiter", ValueType.REFERENCE, Ticket.WAITING);
        tickets.add(ticket);
        int holds = mutex.holdCount();
        mutex.unlock(holds);

        boolean timed = nanos < VirtualTime.FOREVER;
        Request wait = Request.access("wait", ticket, Mode.SYNC_ONLY, timed ? LEAVE : AWAIT_SIGNAL)
                .orBy(Request.Fluke.WAKE_UP, LEAVE_EARLY);
        if (timed) {
            strand.time().beginWait(nanos);
        } else if (interruptible) {
            wait.orInterruptedBy(strand.control().interruptFlag);
        }
        Object seen = strand.perform(wait);
        if (seen == Strand.Detour.INTERRUPTED) {
            seen = strand.perform(Request.access("leave", ticket, Mode.SYNC_ONLY, LEAVE));
        }
        boolean woken = seen != Ticket.WAITING;
        if (woken) {
            strand.noteEffect(); // it has used up a signal, or lost its place in the queue
        }

        mutex.lock(holds);
        tickets.remove(ticket);
        return woken;
    }
}
