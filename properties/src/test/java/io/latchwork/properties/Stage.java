package io.latchwork.properties;

import io.latchwork.internal.Parker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Runs blocking calls one at a time, so that a property chooses every wake-up, timeout and interrupt, and a seed repeats
 * them. Each call is an actor with a thread of its own, and runs only until it parks, pauses or returns.
 */
public final class Stage implements Parker, AutoCloseable {
    public enum Phase {
        PARKED,
        /** It has tested its flag and is about to find that its time is up. */
        EXPIRING,
        /** Inside a callback that called {@link #pause}. */
        PAUSED,
        FINISHED
    }

    private static final class Dismissed extends Error {
        private static final long serialVersionUID = 1;
    }

    public final class Actor extends Thread {
        private final Callable<?> call;
        private final boolean virtual;
        private final Semaphore turn = new Semaphore(0);
        private Phase phase;
        private boolean permit;
        private boolean expiring;
        private long parkedNanos;
        private Object result;
        private boolean keptInterrupt;

        private Actor(Callable<?> call, boolean virtual) {
            this.call = call;
            this.virtual = virtual;
            setDaemon(true);
        }

        @Override
        public void run() {
            try {
                result = call.call();
            } catch (Throwable thrown) {
                result = thrown;
            }
            keptInterrupt = isInterrupted();
            phase = Phase.FINISHED;
            directorsTurn.release();
        }

        /** Lets it go on. If nobody has unparked it, this is a spurious wake-up. */
        public void proceed() {
            turn.release();
            awaitActor();
        }

        /** Ends its timed park, and stops it just before it sees that. A signal that comes now comes too late. */
        public void expire() {
            expiring = true;
            proceed();
            expiring = false;
        }

        public Phase phase() {
            return phase;
        }

        /** Returns whether it is parked and nobody has unparked it. */
        public boolean isAsleep() {
            return phase == Phase.PARKED && !permit;
        }

        /** Returns the timeout of its park, or zero if it has none. */
        public long parkedNanos() {
            return parkedNanos;
        }

        /** Returns what the call returned or threw. */
        public Object result() {
            return result;
        }

        public boolean keptInterrupt() {
            return keptInterrupt;
        }

        private void stopAt(Phase newPhase) {
            if (!closed) {
                phase = newPhase;
                directorsTurn.release();
                turn.acquireUninterruptibly();
            }
            if (closed) {
                throw new Dismissed();
            }
        }
    }

    private final Semaphore directorsTurn = new Semaphore(0);
    private final List<Actor> actors = new ArrayList<>();
    private final List<Actor> unparked = new ArrayList<>();
    // Close to wrapping, so that deadlines do.
    private long now = Long.MAX_VALUE - 1000;
    private boolean closed;

    /** Starts a call, and returns when it has parked, paused or finished. */
    public Actor start(Callable<?> call) {
        return start(call, false);
    }

    /** The same, on a thread that the library is told is virtual, or is not. */
    public Actor start(Callable<?> call, boolean virtual) {
        Actor actor = new Actor(call, virtual);
        actors.add(actor);
        actor.start();
        awaitActor();
        return actor;
    }

    /** Stops the calling actor until it is told to proceed. */
    public void pause() {
        ((Actor) Thread.currentThread()).stopAt(Phase.PAUSED);
    }

    public void advance(long nanos) {
        now += nanos;
    }

    /** Returns the actors unparked since the last call, in order. */
    public List<Actor> takeUnparked() {
        List<Actor> taken = List.copyOf(unparked);
        unparked.clear();
        return taken;
    }

    @Override
    public void park(Object blocker) {
        parkNanos(blocker, 0);
    }

    @Override
    public void parkNanos(Object blocker, long nanos) {
        if (!(Thread.currentThread() instanceof Actor actor)) {
            throw new AssertionError("a call that must not wait parked on " + blocker);
        }
        if (!actor.permit && !actor.isInterrupted()) {
            actor.parkedNanos = nanos;
            actor.stopAt(Phase.PARKED);
        }
        actor.permit = false;
    }

    @Override
    public void unpark(Thread thread) {
        ((Actor) thread).permit = true;
        unparked.add((Actor) thread);
    }

    @Override
    public boolean needsCarrier(Thread thread) {
        return thread instanceof Actor actor && actor.virtual;
    }

    @Override
    public long nanoTime() {
        if (Thread.currentThread() instanceof Actor actor && actor.expiring) {
            actor.stopAt(Phase.EXPIRING);
            return now + actor.parkedNanos; // for this reading alone, so that nobody else's time is up
        }
        return now;
    }

    @Override
    public void close() {
        closed = true;
        actors.forEach(actor -> actor.turn.release());
    }

    private void awaitActor() {
        try {
            if (!directorsTurn.tryAcquire(10, TimeUnit.SECONDS)) {
                throw new AssertionError("a call neither parked nor returned");
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
