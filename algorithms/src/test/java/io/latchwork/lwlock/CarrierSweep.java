package io.latchwork.lwlock;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.latchwork.internal.Parker;
import io.latchwork.testing.Background;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/**
 * Checks NoWaitForACarrier on every path that wakes somebody. Behind a holder it builds each queue of three waiters, of
 * any kinds, in which a platform thread is last and a virtual thread is ahead of it. In turn none or one of the first two
 * gives up: by an interrupt before the holder goes on, or by a timeout just as it does. A virtual thread that sleeps is
 * not run again until the platform threads can do no more, and by then those must have finished. Only one thread runs at
 * a time, so a failure repeats.
 */
public final class CarrierSweep implements Parker {
    /** A new instance of the algorithm, which waits through the sweep. */
    public interface Subject {
        /** Keeps the waiters waiting, calls {@link #pause} or {@link #stay}, and in the end lets them go. */
        void hold() throws Exception;

        /** Makes one whole call. One that may give up takes {@link #TIMEOUT} if it is timed. */
        void call(char kind, Form form) throws Exception;

        /** Returns whether the contract lets a platform thread wait, given the kinds ahead of it that have not finished. */
        default boolean mayWait(char kind, String ahead) {
            return false;
        }
    }

    /** The form of a call. Only a waiter that is going to give up uses another than the plain one. */
    public enum Form {
        PLAIN,
        INTERRUPTIBLE,
        TIMED
    }

    public static final Duration TIMEOUT = Duration.ofDays(1);

    private static final int WAITERS = 3;

    private record Waiter(char kind, boolean virtual, Form form) {
        @Override
        public String toString() {
            return (virtual ? "virtual " : "") + kind + (form == Form.PLAIN ? "" : " " + form);
        }
    }

    private enum Stage {
        RUNNABLE,
        ASLEEP,
        PAUSED,
        STAYING,
        ENDED
    }

    private final class Caller extends Thread {
        final boolean virtual;
        final Background.Action call;
        final Semaphore turn = new Semaphore(0);
        Stage stage;
        boolean permit;
        boolean expiring;
        long clock;

        Caller(boolean virtual, Background.Action call) {
            this.virtual = virtual;
            this.call = call;
            setDaemon(true);
        }

        @Override
        public void run() {
            try {
                call.run();
            } catch (Throwable e) {
                thrown = e;
            }
            stage = Stage.ENDED;
            sweepsTurn.release();
        }

        void stopAs(Stage reached) {
            stage = reached;
            sweepsTurn.release();
            turn.acquireUninterruptibly();
        }

        void step() {
            turn.release();
            sweepsTurn.acquireUninterruptibly();
        }
    }

    private final List<Caller> callers = new ArrayList<>();
    private final Semaphore sweepsTurn = new Semaphore(0);
    private Throwable thrown;
    private boolean slept;

    private CarrierSweep() {}

    /** Each letter is a kind of waiter. One in lower case cannot give up. */
    public static void run(String kinds, Function<CarrierSweep, Subject> subjects) {
        List<List<Waiter>> queues = new ArrayList<>();
        extend(List.of(), kinds, queues);
        boolean slept = false;
        for (List<Waiter> queue : queues) {
            CarrierSweep sweep = new CarrierSweep();
            sweep.play(subjects.apply(sweep), queue);
            slept |= sweep.slept;
        }
        assertTrue(slept, "no virtual thread ever slept");
    }

    /** Returns a lock that waits through the sweep, and does not spin. */
    public LWLock lock(LWLock.Policy policy) {
        return new LWLock(new Tuning(policy, 0, this));
    }

    /** Stops the holder while the waiters queue or, after the first time, while the platform threads do what they can. */
    public void pause() {
        self().stopAs(Stage.PAUSED);
    }

    /** Stops the holder until the platform threads have been judged. */
    public void stay() {
        self().stopAs(Stage.STAYING);
    }

    private static void extend(List<Waiter> queue, String kinds, List<List<Waiter>> queues) {
        if (queue.size() == WAITERS) {
            Waiter last = queue.get(WAITERS - 1);
            if (!last.virtual && last.form == Form.PLAIN && queue.stream().anyMatch(Waiter::virtual)) {
                queues.add(queue);
            }
            return;
        }
        boolean allStay = queue.stream().allMatch(waiter -> waiter.form == Form.PLAIN);
        for (int i = 0; i < kinds.length(); i++) {
            char kind = kinds.charAt(i);
            for (Form form : allStay && Character.isUpperCase(kind) ? List.of(Form.values()) : List.of(Form.PLAIN)) {
                for (boolean virtual : new boolean[] {false, true}) {
                    List<Waiter> longer = new ArrayList<>(queue);
                    longer.add(new Waiter(kind, virtual, form));
                    extend(longer, kinds, queues);
                }
            }
        }
    }

    private void play(Subject subject, List<Waiter> queue) {
        Caller holder = start(false, subject::hold);
        List<Caller> waiters = new ArrayList<>();
        for (Waiter waiter : queue) {
            Caller caller = start(waiter.virtual, () -> call(subject, waiter));
            slept |= waiter.virtual && caller.stage != Stage.ENDED;
            waiters.add(caller);
        }
        Caller late = null;
        for (int i = 0; i < WAITERS; i++) {
            Caller caller = waiters.get(i);
            Form form = caller.stage == Stage.ASLEEP ? queue.get(i).form : Form.PLAIN;
            if (form == Form.INTERRUPTIBLE) {
                caller.interrupt();
                caller.step();
            } else if (form == Form.TIMED) {
                caller.expiring = true;
                caller.step();
                late = caller;
            }
        }
        do {
            if (holder.stage == Stage.PAUSED) {
                holder.step();
            }
            if (late != null) {
                late.step();
                late = null;
            }
            runThoseAwake(/* virtualToo= */ false);
        } while (holder.stage == Stage.PAUSED);

        String ahead = "";
        boolean stranded = false;
        for (int i = 0; i < WAITERS; i++) {
            if (waiters.get(i).stage != Stage.ENDED) {
                stranded |= !queue.get(i).virtual && !subject.mayWait(queue.get(i).kind, ahead);
                ahead += queue.get(i).kind;
            }
        }
        if (holder.stage == Stage.STAYING) {
            holder.step();
        }
        runThoseAwake(/* virtualToo= */ true);
        if (thrown != null) {
            throw new AssertionError("a call threw in " + queue, thrown);
        }
        assertTrue(!stranded, () -> "NoWaitForACarrier: a platform thread sleeps on in " + queue);
        assertTrue(
                callers.stream().allMatch(caller -> caller.stage == Stage.ENDED),
                () -> "a thread is stranded for good in " + queue);
    }

    private static void call(Subject subject, Waiter waiter) throws Exception {
        try {
            subject.call(waiter.kind, waiter.form);
        } catch (InterruptedException | TimeoutException gaveUp) {
            if (waiter.form == Form.PLAIN) {
                throw gaveUp;
            }
        }
    }

    private Caller start(boolean virtual, Background.Action call) {
        Caller caller = new Caller(virtual, call);
        callers.add(caller);
        caller.start();
        sweepsTurn.acquireUninterruptibly();
        return caller;
    }

    private void runThoseAwake(boolean virtualToo) {
        for (boolean ran = true; ran; ) {
            ran = false;
            for (Caller caller : callers) {
                if (caller.stage == Stage.RUNNABLE && (virtualToo || !caller.virtual)) {
                    caller.step();
                    ran = true;
                }
            }
        }
    }

    private static Caller self() {
        return (Caller) Thread.currentThread();
    }

    @Override
    public void park(Object blocker) {
        Caller self = self();
        if (!self.permit) {
            self.stopAs(Stage.ASLEEP);
        }
        self.permit = false;
    }

    /** A short sleep, such as a leader's delay, is over as soon as the thread gets its turn. */
    @Override
    public void parkNanos(Object blocker, long nanos) {
        if (nanos > TIMEOUT.toNanos() / 2) {
            park(blocker);
        } else {
            self().stopAs(Stage.RUNNABLE);
            self().clock += nanos;
        }
    }

    @Override
    public void unpark(Thread thread) {
        Caller caller = (Caller) thread;
        caller.permit = true;
        if (caller.stage == Stage.ASLEEP) {
            caller.stage = Stage.RUNNABLE;
        }
    }

    /** A waiter that expires stops here, after its last look for a signal, so one that the holder sends comes too late. */
    @Override
    public long nanoTime() {
        if (!(Thread.currentThread() instanceof Caller self)) {
            return 0;
        }
        if (self.expiring) {
            self.expiring = false;
            self.clock += TIMEOUT.toNanos();
            self.stopAs(Stage.PAUSED);
        }
        return self.clock;
    }

    @Override
    public boolean needsCarrier(Thread thread) {
        return thread instanceof Caller caller && caller.virtual;
    }
}
