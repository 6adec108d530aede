package io.latchwork.checker.memory;

import org.jspecify.annotations.Nullable;

/** A node of the execution graph: a read, a write, both at once (an update), or, without a location, a fence. */
public final class Event {
    /** The thread of a location's initial value, which happens before everything. */
    static final int NO_THREAD = -1;

    final int thread;
    final int index;
    final int stamp;
    final Mode mode;
    final @Nullable Location location;
    final boolean writes;
    final @Nullable Object value;

    /** rf: the write that this event read. */
    final @Nullable Event source;

    /** hb: what happens before this event, itself included. */
    Clock happensBefore = Clock.ZERO;

    /** (sb ∪ rf)*: what this event could not exist without, itself included. */
    Clock causes = Clock.ZERO;

    /** What the writer itself has released by this write; its later writes here carry that on. */
    Clock releasedByWriter = Clock.ZERO;

    /** What acquiring this write brings: the heads of all the release sequences that it is part of. */
    Clock released = Clock.ZERO;

    /** mo: the place of this write among those of its location. */
    int position;

    /** Orders the events of one location as eco does; see {@link Location#renumberFrom}. */
    int writeRank;

    /** The update that read this write. By atomicity there is at most one, and it is next in mo. */
    @Nullable
    Event updatedBy;

    /** The last event before this one in its thread that is not at its location. */
    @Nullable
    Event previousElsewhere;

    boolean readByAnotherThread;

    Event(
            int thread,
            int index,
            int stamp,
            Mode mode,
            @Nullable Location location,
            @Nullable Event source,
            boolean writes,
            @Nullable Object value) {
        this.thread = thread;
        this.index = index;
        this.stamp = stamp;
        this.mode = mode;
        this.location = location;
        this.source = source;
        this.writes = writes;
        this.value = value;
    }

    public int thread() {
        return thread;
    }

    /** Its place in its thread, from 1; 0 for an initial value. */
    public int index() {
        return index;
    }

    /** How many events the graph had once this one was added. */
    public int stamp() {
        return stamp;
    }

    public Mode mode() {
        return mode;
    }

    public boolean writes() {
        return writes;
    }

    /** The value written. */
    public @Nullable Object value() {
        return value;
    }

    public @Nullable Event source() {
        return source;
    }

    public Clock happensBefore() {
        return happensBefore;
    }

    public int position() {
        return position;
    }

    public @Nullable Event updatedBy() {
        return updatedBy;
    }

    public boolean isReadByAnotherThread() {
        return readByAnotherThread;
    }

    /** Whether this event is {@code later} or happens before it. */
    public boolean happensBeforeOrIs(Event later) {
        return isIn(later.happensBefore);
    }

    boolean isIn(Clock clock) {
        return thread == NO_THREAD || clock.includes(thread, index);
    }

    boolean isFence() {
        return location == null;
    }

    boolean isAtLocationOf(Event other) {
        return location != null && location == other.location;
    }

    /** The write that this event made or, failing that, saw. */
    Event write() {
        return writes || source == null ? this : source;
    }

    /** A read comes just after its write, and so before every later one. */
    int rank() {
        return write().writeRank + (writes ? 0 : 1);
    }
}
