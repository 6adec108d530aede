package io.latchwork.jcstress;

import io.latchwork.internal.Parker;

/**
 * A parker for a fixed number of actors that turns a lost wake-up into an outcome, where a real one would hang JCStress.
 * A sleeper is stranded when every other actor has finished or is asleep too, so no timeout is involved.
 */
public final class Cast implements Parker {
    public static final int STRANDED = -1;

    /** An actor's work. It returns a result that is not negative. */
    public interface Part {
        int play() throws Exception;
    }

    private static final class Stranded extends Error {
        private static final long serialVersionUID = 1;

        Stranded() {
            super(null, null, false, false);
        }
    }

    private static final class Seat {
        Thread thread;
        boolean permit;
        volatile boolean asleep;
    }

    private final Seat[] seats;
    private volatile int awake;
    private long now;

    public Cast(int actors) {
        seats = new Seat[actors];
        awake = actors;
    }

    /** Every actor runs its work through this, once. Returns the result, or {@link #STRANDED}. */
    public int play(Part part) {
        int result;
        try {
            result = part.play();
        } catch (Stranded e) {
            return STRANDED;
        } catch (Exception e) {
            throw new AssertionError(e);
        }
        synchronized (this) {
            awake = awake - 1;
        }
        return result;
    }

    @Override
    public void park(Object blocker) {
        Seat seat;
        synchronized (this) {
            seat = seatOf(Thread.currentThread());
            if (seat.permit) {
                seat.permit = false;
                return;
            }
            seat.asleep = true;
            awake = awake - 1;
        }
        while (seat.asleep) {
            if (awake == 0 && seat.asleep) {
                throw new Stranded();
            }
            Thread.onSpinWait();
        }
    }

    /** Runs out at once. */
    @Override
    public synchronized void parkNanos(Object blocker, long nanos) {
        now += nanos;
    }

    @Override
    public synchronized void unpark(Thread thread) {
        Seat seat = seatOf(thread);
        if (seat.asleep) {
            awake = awake + 1;
            seat.asleep = false;
        } else {
            seat.permit = true;
        }
    }

    @Override
    public synchronized long nanoTime() {
        now += 1;
        return now;
    }

    private Seat seatOf(Thread thread) {
        for (int i = 0; ; i++) {
            if (seats[i] == null) {
                seats[i] = new Seat();
                seats[i].thread = thread;
            }
            if (seats[i].thread == thread) {
                return seats[i];
            }
        }
    }
}
