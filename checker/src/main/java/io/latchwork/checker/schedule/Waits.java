package io.latchwork.checker.schedule;

import io.latchwork.checker.memory.Mode;

/** The three ways to take something that may not be there: at once, whatever it takes, or until told to stop. */
public final class Waits {
    private Waits() {}

    public static boolean attempt(String verb, Cell cell, Rule take) {
        Rule orLeave = seen -> {
            Object answer = take.on(seen);
            return answer == Rule.Answer.BLOCKED ? Rule.Answer.READ_ONLY : answer;
        };
        Object seen = Strand.current()
                .perform(Request.access("try to " + verb, cell, Mode.SYNC_ACQUIRE, orLeave)
                        .withTiming(Request.Timing.PROBES));
        return take.on(seen) != Rule.Answer.BLOCKED;
    }

    public static void uninterruptibly(String verb, Cell cell, Rule take) {
        Strand.current().perform(Request.access(verb, cell, Mode.SYNC_ACQUIRE, take));
    }

    /**
     * Returns false on a timeout. Since that can come at any point, a timed wait is an attempt: the search tries it
     * at every point at which it could go either way.
     */
    public static boolean interruptibly(String verb, Cell cell, Rule take, long nanos) throws InterruptedException {
        return interruptibly(Request.access(verb, cell, Mode.SYNC_ACQUIRE, take), nanos);
    }

    static boolean interruptibly(Request request, long nanos) throws InterruptedException {
        Strand strand = Strand.current();
        ThreadControl self = strand.control();
        self.refuseIfInterrupted();
        if (nanos >= VirtualTime.FOREVER) {
            if (strand.perform(request.orInterruptedBy(self.interruptFlag)) == Strand.Detour.INTERRUPTED) {
                self.refuseIfInterrupted();
            }
            return true;
        }
        if (attempt(request.verb, request.cell(), request.rule)) {
            return true;
        }
        if (nanos > 0) {
            self.refuseIfInterrupted();
        }
        strand.time().expire(nanos);
        return false;
    }
}
