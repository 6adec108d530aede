package io.latchwork.internal;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One thread's wait, and its place in a ring of waiters.
 *
 * <p>The truth is {@code signalled}, never the park permit: the waker writes it and then unparks, and the sleeper tests
 * it before every park. So an early return from park and a late unpark are both harmless. Whatever precedes
 * {@link #signal} happens-before an {@link #await} that returns SIGNALLED. Release and acquire would do for that in the
 * model, but {@code LockSupport} promises its ordering only to volatile accesses.
 *
 * <p>A ring is doubly linked and known by its first waiter, or null when empty. Its owner guards the links.
 *
 * @param <W> the subclass, which says what is waited for
 */
public abstract class Waiter<W extends Waiter<W>> {
    private final Thread thread = Thread.currentThread();
    private volatile boolean signalled;
    private @Nullable W previous;
    private @Nullable W next;

    protected Waiter() {}

    public final Thread thread() {
        return thread;
    }

    /** Sleeps until signalled, or until patience runs out. Only the thread that made this waiter may call it. */
    public final Ending await(Parker parker, Object blocker, Patience patience) {
        boolean interrupted = false;
        boolean expired = false;
        while (!signalled) {
            // Park returns at once while the flag is set, so even a wait that goes on must clear it.
            interrupted |= Thread.interrupted();
            if (interrupted && patience.interruptible()) {
                return Ending.INTERRUPTED;
            }
            if (patience.timed()) {
                long remaining = patience.deadline() - parker.nanoTime();
                if (remaining <= 0) {
                    expired = true;
                    break;
                }
                parker.parkNanos(blocker, remaining);
            } else {
                parker.park(blocker);
            }
        }
        if (interrupted) {
            thread.interrupt();
        }
        return expired ? Ending.TIMED_OUT : Ending.SIGNALLED;
    }

    /** Ends the wait. The sleeper may use its links again at once, so the caller must be done with them. */
    public final void signal(Parker parker) {
        signalled = true;
        parker.unpark(thread);
    }

    /** Readies a waiter that has seen its signal for another wait. */
    public final void rearm() {
        signalled = false;
    }

    /** Signals, first to last, every waiter of a ring that only the caller can reach. */
    public static <W extends Waiter<W>> void signalAll(@Nullable W ring, Parker parker) {
        while (ring != null) {
            W first = ring;
            ring = remove(ring, first);
            first.signal(parker);
        }
    }

    /** Adds a waiter at the end of a ring, and returns the ring. */
    public static <W extends Waiter<W>> W addLast(@Nullable W ring, W waiter) {
        W last = ring == null ? waiter : last(ring);
        W first = ring == null ? waiter : ring;
        link(last, waiter);
        link(waiter, first);
        return first;
    }

    /** Adds a waiter at the start of a ring, and returns the ring. */
    public static <W extends Waiter<W>> W addFirst(@Nullable W ring, W waiter) {
        addLast(ring, waiter);
        return waiter;
    }

    /** Takes a member out of a ring in constant time, and returns what is left. */
    public static <W extends Waiter<W>> @Nullable W remove(@Nullable W ring, W member) {
        Waiter<W> links = member;
        W before = Objects.requireNonNull(links.previous);
        W after = Objects.requireNonNull(links.next);
        link(before, after);
        links.previous = null;
        links.next = null;
        if (after == member) {
            return null;
        }
        return ring == member ? after : ring;
    }

    /** Returns the member after this one, or null if it is the last of its ring. */
    public static <W extends Waiter<W>> @Nullable W after(@Nullable W ring, Waiter<W> member) {
        return member.next == ring ? null : member.next;
    }

    private static <W extends Waiter<W>> W last(Waiter<W> ring) {
        return Objects.requireNonNull(ring.previous);
    }

    private static <W extends Waiter<W>> void link(W before, W after) {
        ((Waiter<W>) before).next = after;
        ((Waiter<W>) after).previous = before;
    }
}
