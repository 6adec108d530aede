package io.latchwork.checker.memory;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An RC11 execution graph that grows and shrinks by one event at a time and stays consistent. The paper's four axioms:
 *
 * <ul>
 *   <li>COHERENCE: {@link Location#oldestVisible}.
 *   <li>ATOMICITY: {@link #allows}; nothing comes between an update and the write that it read.
 *   <li>SC: {@link ScAxiom}.
 *   <li>NO-THIN-AIR, "sb ∪ rf is acyclic": by construction, since a read is added after its write.
 * </ul>
 *
 * <p>hb = (sb ∪ sw)+ is kept as vector clocks. Release sequences are those of C++20, which only updates continue:
 *
 * <pre>
 * rs = [W ⊒ rlx]; (rf; rmw)*
 * sw = [⊒ rel]; ([F]; sb)?; rs; rf; [R ⊒ rlx]; (sb; [F])?; [⊒ acq]
 * </pre>
 *
 * <p>Java's two weaker fences are halves of these. A store-store fence releases only the stores before it, and a
 * load-load fence acquires only for the loads after it.
 */
public final class ExecutionGraph {
    /** What an event does at its location. */
    public enum Shape {
        READ,
        WRITE,
        UPDATE
    }

    private final List<History> threads = new ArrayList<>();
    private final ScAxiom scAxiom = new ScAxiom(threads);
    private int size;

    /** Adds a thread that knows all that its parent does. */
    public History addThread(@Nullable History parent) {
        Event beginning = new Event(threads.size(), 1, size, Mode.OPAQUE, null, null, false, 0);
        if (parent != null) {
            beginning.happensBefore = releasedAt(parent.last);
            beginning.causes = parent.last.causes.with(parent.id, parent.last.index);
        }
        History thread = new History(beginning);
        threads.add(thread);
        return thread;
    }

    public void removeLastThread() {
        threads.remove(threads.size() - 1);
    }

    public int size() {
        return size;
    }

    /**
     * Whether the graph stays consistent if the thread's next event reads {@code base}, follows it in mo, or both.
     *
     * @param base a write no older than {@link Location#oldestVisible}
     */
    public boolean allows(History thread, Location location, Shape shape, Mode mode, Event base) {
        if (base == location.latest()) {
            return true; // no edge leaves the new event, so it closes no cycle
        }
        if (shape != Shape.READ && base.updatedBy != null) {
            return false;
        }
        if (!scAxiom.constrains(mode)) {
            return true;
        }
        Event trial = newAccess(thread, location, shape, mode, base, 0);
        thread.add(trial);
        boolean consistent = scAxiom.holdsWith(trial);
        thread.removeLast();
        return consistent;
    }

    /** Adds an atomic access that {@link #allows} has accepted. */
    public Event addAccess(
            History thread, Location location, Shape shape, Mode mode, Event base, long value, long nanos) {
        Event access = newAccess(thread, location, shape, mode, base, value);
        access.nanos = nanos;
        if (shape != Shape.WRITE) {
            if (base.thread != thread.id) {
                base.readsByOtherThreads++;
                if (base.mode != Mode.PLAIN && !base.isIn(access.causes)) {
                    access.causes = access.causes.join(base.causes).with(base.thread, base.index);
                }
            }
            if (!mode.acquires) {
                access.fences = access.fences.afterReading(base.released);
            }
        }
        if (shape != Shape.READ) {
            access.released = mode.releases ? releasedAt(access) : access.fences.released();
        }
        if (shape == Shape.UPDATE) {
            base.updatedBy = access;
            access.released = access.released.join(base.released); // (rf; rmw)*
        }
        location.add(access);
        thread.add(access);
        size++;
        return access;
    }

    /** Adds a plain write of the value, or a plain read of the latest write. */
    public Event addPlain(History thread, Location location, boolean write, long value) {
        Event latest = location.latest();
        Event access = write
                ? newEvent(thread, Mode.PLAIN, location, null, true, value)
                : newEvent(thread, Mode.PLAIN, location, latest, false, latest.value);
        access.position = latest.position + 1;
        location.add(access);
        size++;
        return access;
    }

    /** Marks the present point of a thread, as a plain access to nothing would. */
    public Event addMark(History thread) {
        Event mark = newEvent(thread, Mode.PLAIN, null, null, true, 0);
        size++;
        return mark;
    }

    public Event addFence(History thread, Mode mode) {
        Event fence = newEvent(thread, mode, null, null, false, 0);
        fence.lastFence = fence.index;
        Fences before = fence.fences;
        if (mode.acquires) {
            fence.happensBefore = fence.happensBefore.join(before.acquirable());
        }
        if (mode.releases) {
            fence.fences = new Fences(releasedAt(fence), before.acquirable(), before.forLoads());
        } else if (mode == Mode.STORE_STORE) {
            Clock stores = fence.happensBefore.with(thread.id, fence.index).storesOnly();
            fence.fences = new Fences(before.released().join(stores), before.acquirable(), before.forLoads());
        } else if (mode == Mode.LOAD_LOAD) {
            fence.fences = new Fences(before.released(), before.acquirable(), before.acquirable());
        }
        if (mode.sc) {
            scAxiom.addFence(fence);
        }
        thread.add(fence);
        size++;
        return fence;
    }

    /** Takes back the event that was added last. */
    public void remove(Event event) {
        size--;
        if (event.location != null) {
            event.location.remove(event);
        } else if (event.mode.sc) {
            scAxiom.removeLastFence();
        }
        if (event.mode == Mode.PLAIN) {
            return;
        }
        threads.get(event.thread).removeLast();
        Event source = event.source;
        if (source != null) {
            source.readsByOtherThreads -= source.thread == event.thread ? 0 : 1;
            source.updatedBy = event.writes ? null : source.updatedBy;
        }
    }

    /** A release orders the thread's earlier loads too, and so all that a load-load fence had ordered before those. */
    private static Clock releasedAt(Event event) {
        return event.happensBefore.join(event.fences.forLoads()).with(event.thread, event.index);
    }

    private Event newAccess(History thread, Location location, Shape shape, Mode mode, Event base, long value) {
        boolean reads = shape != Shape.WRITE;
        Event access = newEvent(thread, mode, location, reads ? base : null, shape != Shape.READ, value);
        if (reads && mode.acquires) {
            access.happensBefore = access.happensBefore.join(base.released).join(access.fences.forLoads());
        }
        access.position = base.position + 1;
        access.writeRank = base.writeRank + Location.RANK_STEP / 2;
        return access;
    }

    private Event newEvent(
            History thread,
            Mode mode,
            @Nullable Location location,
            @Nullable Event source,
            boolean writes,
            long value) {
        Event previous = thread.last;
        Event event = new Event(thread.id, previous.index + 1, size + 1, mode, location, source, writes, value);
        event.previousElsewhere = previous.isAtLocationOf(event) ? previous.previousElsewhere : previous;
        event.happensBefore = previous.happensBefore;
        event.causes = previous.causes;
        event.fences = previous.fences;
        event.lastFence = previous.lastFence;
        return event;
    }
}
