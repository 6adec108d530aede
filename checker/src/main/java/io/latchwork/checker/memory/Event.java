package io.latchwork.checker.memory;

import org.jspecify.annotations.Nullable;

/**
 * A node of the execution graph: a read, a write, both at once (an update), or, without a location, a fence.
 *
 * <p>A plain access has no place of its own in its thread. It shares the index of the next atomic event, since another
 * thread can only come to know of it through that one.
 */
public final class Event {
    /** The thread of a location's initial value, which happens before everything. */
    static final int NO_THREAD = -1;

    final int thread;
    final int index;
    final int stamp;
    final Mode mode;
    final @Nullable Location location;
    final boolean writes;
    final long value;

    /** rf: the write that this event read. */
    final @Nullable Event source;

    /** hb: the events of other threads that happen before this one. */
    Clock happensBefore = Clock.ZERO;

    /** (sb ∪ rf)+: the events of other threads that this one could not exist without. */
    Clock causes = Clock.ZERO;

    /** What acquiring this write brings: the heads of all the release sequences that it is part of. */
    Clock released = Clock.ZERO;

    Fences fences = Fences.NONE;

    /** The index of the last fence of its thread up to here, or 0. */
    int lastFence;

    /** The virtual time of its thread when it was made. */
    long nanos;

    /** mo: the place of this write among those of its location. */
    int position;

    /** Orders the events of one location as eco does; see {@link Location#RANK_STEP}. */
    int writeRank;

    /** The update that read this write. By atomicity there is at most one, and it is next in mo. */
    @Nullable
    Event updatedBy;

    /** The last event before this one in its thread that is not at its location. */
    @Nullable
    Event previousElsewhere;

    /** The access that was added to its location's list before this one. */
    @Nullable
    Event previousHere;

    int readsByOtherThreads;

    Event(
            int thread,
            int index,
            int stamp,
            Mode mode,
            @Nullable Location location,
            @Nullable Event source,
            boolean writes,
            long value) {
        this.thread = thread;
        this.index = index;
        this.stamp = stamp;
        this.mode = mode;
        this.location = location;
        this.source = source;
        this.writes = writes;
        this.value = value;
    }

    /** Negative for an initial value. */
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

    /** The value written, or else the one read. */
    public long value() {
        return value;
    }

    public @Nullable Event source() {
        return source;
    }

    public long nanos() {
        return nanos;
    }

    public int position() {
        return position;
    }

    public @Nullable Event updatedBy() {
        return updatedBy;
    }

    public boolean isReadByAnotherThread() {
        return readsByOtherThreads > 0;
    }

    /** Whether this event is {@code later} or happens before it. */
    public boolean happensBeforeOrIs(Event later) {
        return thread == later.thread ? stamp <= later.stamp : isIn(later.happensBefore);
    }

    /** Whether {@code later} came about only by way of this event. */
    public boolean isCauseOf(Event later) {
        return thread == later.thread ? stamp <= later.stamp : isIn(later.causes);
    }

    /** How many of the thread's events happen before this one, or are it. */
    int knownOf(int other) {
        return other == thread ? index : happensBefore.count(other);
    }

    boolean isIn(Clock clock) {
        return thread == NO_THREAD || index <= clock.count(thread);
    }

    /** Like {@link #isIn}, but a write also counts if only a store-store fence has passed it on. */
    boolean isOrderedBy(Clock clock) {
        return thread == NO_THREAD || (writes ? clock.includesStore(thread, index) : index <= clock.count(thread));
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
