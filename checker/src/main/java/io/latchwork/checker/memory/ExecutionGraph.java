package io.latchwork.checker.memory;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An RC11 execution graph that grows by one event at a time and stays consistent. The paper's four axioms:
 *
 * <ul>
 *   <li>COHERENCE: {@link Location#oldestVisible}.
 *   <li>ATOMICITY: {@link #allows}; nothing comes between an update and the write that it read.
 *   <li>SC: {@link ScAxiom}.
 *   <li>NO-THIN-AIR, "sb ∪ rf is acyclic": by construction, since a read is added after its write.
 * </ul>
 *
 * <p>hb = (sb ∪ sw)+ is kept as vector clocks, with
 *
 * <pre>
 * rs = [W]; (sb ∩ loc)?; [W ⊒ rlx]; (rf; rmw)*
 * sw = [⊒ rel]; ([F]; sb)?; rs; rf; [R ⊒ rlx]; (sb; [F])?; [⊒ acq]
 * </pre>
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
        History thread = new History(this, threads.size(), parent);
        threads.add(thread);
        return thread;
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
        if (base.position == location.writes().size() - 1) {
            return true; // no edge leaves the new event, so it closes no cycle
        }
        if (shape != Shape.READ && base.updatedBy != null) {
            return false;
        }
        Event trial = newAccess(thread, location, shape, mode, base, null);
        thread.events.add(trial);
        boolean consistent = scAxiom.holdsWith(trial);
        thread.events.remove(thread.events.size() - 1);
        return consistent;
    }

    /** Adds an event that {@link #allows} has accepted. */
    public Event addAccess(
            History thread, Location location, Shape shape, Mode mode, Event base, @Nullable Object value) {
        Event access = newAccess(thread, location, shape, mode, base, value);
        Clock causes = thread.causes;
        if (shape != Shape.WRITE) {
            causes = causes.join(base.causes);
            base.readByAnotherThread |= base.thread != thread.id;
            if (!mode.acquires) {
                thread.acquirableByFence = thread.acquirableByFence.join(base.released);
            }
        }
        if (shape != Shape.READ) {
            access.releasedByWriter = mode.releases
                    ? access.happensBefore
                    : thread.releasedByFence.join(earlierRelease(thread, location));
            access.released = access.releasedByWriter;
        }
        if (shape == Shape.UPDATE) {
            base.updatedBy = access;
            access.released = access.released.join(base.released); // (rf; rmw)*
        }
        location.add(access);
        return append(thread, access, causes);
    }

    /** Adds a fence. An opaque one orders nothing and marks a point in the thread. */
    public Event addFence(History thread, Mode mode) {
        Event fence = newEvent(thread, mode, null, null, false, null);
        Clock known = mode.acquires ? thread.happensBefore.join(thread.acquirableByFence) : thread.happensBefore;
        fence.happensBefore = known.with(thread.id, fence.index);
        if (mode.releases) {
            thread.releasedByFence = fence.happensBefore;
        }
        if (mode.sc) {
            scAxiom.addFence(fence);
        }
        return append(thread, fence, thread.causes);
    }

    /** (sb ∩ loc)?: a thread's own later write continues its release sequence. */
    private static Clock earlierRelease(History thread, Location location) {
        List<Event> writes = location.writes();
        for (int position = writes.size() - 1; position > 0; position--) {
            Event write = writes.get(position);
            if (write.thread == thread.id && write.mode != Mode.PLAIN) {
                return write.releasedByWriter;
            }
        }
        return Clock.ZERO;
    }

    private Event newAccess(
            History thread, Location location, Shape shape, Mode mode, Event base, @Nullable Object value) {
        boolean reads = shape != Shape.WRITE;
        Event access = newEvent(thread, mode, location, reads ? base : null, shape != Shape.READ, value);
        Clock known = reads && mode.acquires ? thread.happensBefore.join(base.released) : thread.happensBefore;
        access.happensBefore = known.with(thread.id, access.index);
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
            @Nullable Object value) {
        Event event = new Event(thread.id, thread.nextIndex(), size + 1, mode, location, source, writes, value);
        if (!thread.events.isEmpty()) {
            Event previous = thread.events.get(thread.events.size() - 1);
            event.previousElsewhere = previous.isAtLocationOf(event) ? previous.previousElsewhere : previous;
        }
        return event;
    }

    private Event append(History thread, Event event, Clock causes) {
        event.causes = causes.with(thread.id, event.index);
        thread.causes = event.causes;
        thread.happensBefore = event.happensBefore;
        thread.events.add(event);
        size++;
        return event;
    }
}
