package io.latchwork.checker.search;

import io.latchwork.checker.schedule.Cell;
import io.latchwork.checker.schedule.Request;
import io.latchwork.checker.schedule.Strand;
import java.util.HashSet;
import java.util.Set;

/**
 * Which requests are worth a preemption: those on cells of a name for which threads have been seen to compete. The
 * search starts by assuming none, and starts again whenever it is shown wrong, so its last round shows the assumption
 * to hold in every execution within the bound.
 */
final class Contention {
    private final Set<String> contended = new HashSet<>();
    private final Set<String> probed = new HashSet<>();

    /** Returns whether the thread's request shows something new. */
    boolean learnFrom(Strand strand) {
        Request request = strand.request();
        if (request.kind() != Request.Kind.ACCESS && request.kind() != Request.Kind.STORE) {
            return false;
        }
        Cell cell = request.cell();
        if (request.timing() == Request.Timing.PROBES) {
            return probed.add(cell.name());
        }
        if (request.timing() == Request.Timing.SEEN_ONLY_BY_PROBES || contended.contains(cell.name())) {
            return false;
        }
        boolean writes = request.kind() == Request.Kind.STORE || request.writesOn(cell.latestValue());
        // A wait that an interrupt could have ended leaves no access to the flag, so any interrupt counts.
        boolean competes = cell.conflictsWithUnordered(strand.history(), writes) || (writes && cell.isInterruptFlag());
        return competes && contended.add(cell.name());
    }

    boolean isNoticeable(Request request) {
        if (request.kind() != Request.Kind.ACCESS && request.kind() != Request.Kind.STORE) {
            return false;
        }
        String name = request.cell().name();
        return probed.contains(name)
                || (request.timing() != Request.Timing.SEEN_ONLY_BY_PROBES && contended.contains(name))
                || (request.isInterruptible() && contended.contains(Cell.INTERRUPT_FLAG));
    }
}
