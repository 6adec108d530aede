package io.latchwork.checker.search;

import io.latchwork.checker.execution.ThreadState;
import io.latchwork.checker.step.Operation;
import io.latchwork.checker.step.Step;
import io.latchwork.checker.step.Variable;
import java.util.HashSet;
import java.util.Set;

/**
 * Which requests are worth a preemption: those on variables of a name for which threads have been seen to compete. The
 * bounded search starts by assuming none, and starts again whenever it is shown wrong, so its last round shows the
 * assumption to hold in every execution within the bound.
 */
final class Contention {
    private final Set<String> contended = new HashSet<>();
    private final Set<String> probed = new HashSet<>();
    private boolean anyInterrupt;

    /** Returns whether the thread's request shows something new. */
    boolean learnFrom(ThreadState thread) {
        Step request = thread.next();
        if (!request.isAccess()) {
            return false;
        }
        Variable variable = request.variable();
        if (request.operation.timing == Operation.Timing.PROBES) {
            return probed.add(variable.name);
        }
        if (request.operation.timing == Operation.Timing.SEEN_ONLY_BY_PROBES || contended.contains(variable.name)) {
            return false;
        }
        boolean writes = request.writesOn(variable.latest());
        // A wait that an interrupt could have ended leaves no access to the flag, so any interrupt counts.
        boolean isFlag = variable.role == Variable.Role.INTERRUPT_FLAG;
        boolean competes =
                (writes && isFlag) || variable.location.unorderedAtomicAccess(thread.history, writes) != null;
        anyInterrupt |= competes && isFlag;
        return competes && contended.add(variable.name);
    }

    boolean isNoticeable(Step request) {
        if (!request.isAccess()) {
            return false;
        }
        String name = request.variable().name;
        return probed.contains(name)
                || (request.operation.timing != Operation.Timing.SEEN_ONLY_BY_PROBES && contended.contains(name))
                || (anyInterrupt && request.interruptFlag() != null);
    }
}
