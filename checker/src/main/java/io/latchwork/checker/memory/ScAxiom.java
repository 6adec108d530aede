package io.latchwork.checker.memory;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * RC11's axiom for sequentially consistent events, "psc is acyclic":
 *
 * <pre>
 * scb      = sb ∪ sb≠loc; hb; sb≠loc ∪ hb|loc ∪ mo ∪ rb
 * psc_base = ([E sc] ∪ [F sc]; hb?); scb; ([E sc] ∪ hb?; [F sc])
 * psc_F    = [F sc]; (hb ∪ hb; eco; hb); [F sc]
 * psc      = psc_base ∪ psc_F
 * </pre>
 */
final class ScAxiom {
    private final List<History> threads;
    private final List<Event> fences = new ArrayList<>();

    ScAxiom(List<History> threads) {
        this.threads = threads;
    }

    void addFence(Event fence) {
        fences.add(fence);
    }

    void removeLastFence() {
        fences.remove(fences.size() - 1);
    }

    /** Whether an access of this mode could close a cycle. */
    boolean constrains(Mode mode) {
        return mode.sc || !fences.isEmpty();
    }

    /** Every psc edge that the newest event brings starts at it or at a fence that happens before it. */
    boolean holdsWith(Event newest) {
        if (newest.mode.sc && isOnCycle(newest)) {
            return false;
        }
        for (Event fence : fences) {
            if (hb(fence, newest) && isOnCycle(fence)) {
                return false;
            }
        }
        return true;
    }

    /**
     * Since sb is part of psc, what can be reached in a thread is all of it from some event on. And by coherence no
     * edge leads to an event that happens before its origin. That leaves a short stretch of each thread to try.
     */
    private boolean isOnCycle(Event start) {
        int[] reachedFrom = new int[threads.size()];
        for (History thread : threads) {
            reachedFrom[thread.id] = thread.nextIndex();
        }
        ArrayDeque<Event> reached = new ArrayDeque<>();
        for (Event from = start; from != null; from = reached.poll()) {
            for (History thread : threads) {
                int end = reachedFrom[thread.id];
                boolean found = false;
                for (int index = from.knownOf(thread.id) + 1; index < end; index++) {
                    Event to = thread.events.get(index - 1);
                    if (to.mode.sc && (found || psc(from, to))) {
                        if (to.thread == start.thread && to.index <= start.index) {
                            return true;
                        }
                        found = true;
                        reachedFrom[thread.id] = Math.min(reachedFrom[thread.id], index);
                        reached.add(to);
                    }
                }
            }
        }
        return false;
    }

    private boolean psc(Event a, Event b) {
        if (!a.isFence() && !b.isFence()) {
            return scb(a, b);
        }
        boolean bothFences = a.isFence() && b.isFence();
        if (sb(a, b) || (bothFences && hb(a, b))) {
            return true;
        }
        if (!hb(a, b)) {
            return isLinkedAtSomeLocation(a, b, bothFences);
        }
        List<Event> ends = b.isFence() ? around(b, false) : List.of(b);
        for (Event x : a.isFence() ? around(a, true) : List.of(a)) {
            for (Event y : ends) {
                if (scb(x, y) || (bothFences && eco(x, y))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The parts of psc that do not imply hb all come down to two accesses to one location. */
    private boolean isLinkedAtSomeLocation(Event a, Event b, boolean bothFences) {
        for (Event x : a.isFence() ? around(a, true) : List.of(a)) {
            if (!b.isFence() && scb(x, b)) {
                return true;
            }
            Event newest = x.location == null || !b.isFence() ? null : x.location.newestAccess();
            for (Event y = newest; y != null; y = y.previousHere) {
                if (y.mode != Mode.PLAIN && y.happensBeforeOrIs(b) && (scb(x, y) || (bothFences && eco(x, y)))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The fence and all that happens after it, or before it. */
    private List<Event> around(Event fence, boolean after) {
        List<Event> related = new ArrayList<>();
        for (History thread : threads) {
            for (Event event : thread.events) {
                if (after ? fence.happensBeforeOrIs(event) : event.happensBeforeOrIs(fence)) {
                    related.add(event);
                }
            }
        }
        return related;
    }

    private boolean scb(Event a, Event b) {
        if (sb(a, b) || (a.isAtLocationOf(b) && hb(a, b)) || (b.writes && eco(a, b))) {
            return true; // into a write, eco is mo ∪ rb
        }
        if (b.source == a && a.mode.sc && b.mode.sc) {
            return true; // hb|loc has this already, but for the SYNC modes, which need not synchronize
        }
        Event before = b.previousElsewhere;
        if (before == null || !hb(a, before)) {
            return false;
        }
        Event after = nextElsewhere(a);
        return after != null && hb(after, before);
    }

    private @Nullable Event nextElsewhere(Event event) {
        List<Event> events = threads.get(event.thread).events;
        for (int i = event.index; i < events.size(); i++) {
            if (!events.get(i).isAtLocationOf(event)) {
                return events.get(i);
            }
        }
        return null;
    }

    private static boolean sb(Event a, Event b) {
        return a.thread == b.thread && a.index < b.index;
    }

    private static boolean hb(Event a, Event b) {
        return a != b && a.happensBeforeOrIs(b);
    }

    /** eco = (rf ∪ mo ∪ rb)+. */
    private static boolean eco(Event a, Event b) {
        return a.isAtLocationOf(b) && a.rank() < b.rank();
    }
}
