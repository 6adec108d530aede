package io.latchwork.checker.runtime;

import io.latchwork.checker.memory.Mode;
import io.latchwork.checker.step.Way;
import org.jspecify.annotations.Nullable;

/** The three ways to take something that may not be there: at once, whatever it takes, or until told to stop. */
public final class Waits {
    private Waits() {}

    public static boolean attempt(Wait wait) {
        long seen = Strand.current()
                .perform(wait.attempt(), wait.cell(), Mode.SYNC_ACQUIRE, wait.expected(), wait.operand());
        return wait.blocking().rule.on(seen, wait.expected(), wait.operand()) != null;
    }

    public static void uninterruptibly(Wait wait) {
        if (wait.parks() && ThreadControl.interruptsAreWatched()) {
            clearingInterrupts(wait);
        } else if (!takesItWithoutParking(wait)) {
            block(wait, null, VirtualTime.FOREVER);
        }
    }

    /**
     * Returns false on a timeout. Since that can come at any point, a timed wait is an attempt: the search tries it
     * at every point at which it could go either way.
     */
    public static boolean interruptibly(Wait wait, long nanos) throws InterruptedException {
        ThreadControl self = ThreadControl.current();
        self.refuseIfInterrupted();
        if (nanos > 0 && takesItWithoutParking(wait)) {
            return true;
        }
        if (VirtualTime.blocks(nanos)) {
            Way way = block(wait, self.interruptFlag, nanos);
            if (way == Way.INTERRUPT) {
                self.refuseIfInterrupted();
            }
            VirtualTime.expire(way == Way.TIMEOUT ? nanos : 0);
            return way != Way.TIMEOUT;
        }
        if (attempt(wait)) {
            return true;
        }
        if (nanos > 0) {
            self.refuseIfInterrupted();
        }
        VirtualTime.expire(nanos);
        return false;
    }

    /** A parked thread has to clear its interrupt flag in order to park again. */
    private static void clearingInterrupts(Wait wait) {
        if (attempt(wait)) {
            return;
        }
        ThreadControl self = ThreadControl.current();
        self.mayHaveParked();
        boolean interrupted = false;
        while (block(wait, self.interruptFlag, VirtualTime.FOREVER) == Way.INTERRUPT) {
            interrupted |= self.clearInterrupt();
        }
        if (interrupted) {
            self.restoreInterrupt();
        }
    }

    /** Where it matters, tries first, so as to know whether the real class might park. */
    private static boolean takesItWithoutParking(Wait wait) {
        if (!wait.parks() || !ThreadControl.permitsMatter()) {
            return false;
        }
        if (attempt(wait)) {
            return true;
        }
        ThreadControl.current().mayHaveParked();
        return false;
    }

    private static Way block(Wait wait, @Nullable Cell interruptFlag, long nanos) {
        Strand strand = Strand.current();
        strand.perform(
                wait.blocking(), wait.cell(), Mode.SYNC_ACQUIRE, wait.expected(), wait.operand(), interruptFlag, nanos);
        return strand.way();
    }
}
