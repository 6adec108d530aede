package io.latchwork.checker.memory;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One variable: its writes in modification order, and enough of its accesses to find a data race.
 *
 * <p>Plain accesses are not events. Without a race, a plain read sees the last write and a plain write comes last, so
 * all that matters of one is where it fell among its thread's events.
 */
public class Location {
    /** The access that another one races with. */
    public record Race(int thread, boolean write) {}

    /** Leaves room between two writes for the readers of the first and for a write on trial. */
    static final int RANK_STEP = 4;

    private static final int[] NO_READS = {};

    /** mo. Empty until the first atomic access. */
    private List<Event> writes = List.of();

    private List<Event> atomicAccesses = List.of();
    private @Nullable Object latestValue;
    private int plainWriter = Event.NO_THREAD;
    private int plainWriteIndex;
    private int[] plainReadIndexes = NO_READS;

    protected Location(@Nullable Object initialValue) {
        latestValue = initialValue;
    }

    /** The value that is last in modification order. */
    public final @Nullable Object latestValue() {
        return latestValue;
    }

    public final boolean hasAtomicAccesses() {
        return !writes.isEmpty();
    }

    /** The writes in modification order, from the initial value on. */
    public final List<Event> writes() {
        if (writes.isEmpty()) {
            writes = new ArrayList<>();
            atomicAccesses = new ArrayList<>();
            writes.add(new Event(Event.NO_THREAD, 0, 0, Mode.PLAIN, this, null, true, latestValue));
        }
        return writes;
    }

    /** Changes the value that the location has had from the start. */
    public final void initialize(@Nullable Object value) {
        latestValue = value;
    }

    /**
     * COHERENCE, "hb; eco? is irreflexive": the position of the oldest write that the thread may still read or write
     * after, which is the newest one that it knows to have been made or seen.
     */
    public final int oldestVisible(History thread) {
        int oldest = 0;
        for (int i = atomicAccesses.size() - 1; i >= 0 && oldest < writes.size() - 1; i--) {
 Event access = atomicAccesses.get(i); if (access.thread == thread.id || access.isIn(thread.happensBefore)) {
                oldest = Math.max(oldest, access.write().position);
            }
        }
        return oldest;
    }

    /**
     * Records a plain read and returns what it races with.
     *
     * @param frozen writes that the rule for final fields makes visible although they do not happen before
     */
    public final @Nullable Race readPlain(History thread, Clock frozen) {
        if (plainReadIndexes.length <= thread.id) {
            plainReadIndexes = Arrays.copyOf(plainReadIndexes, thread.id + 2);
        }
        plainReadIndexes[thread.id] = thread.nextIndex();
        Race race = raceWithPlainWrite(thread);
        return race != null && !frozen.includes(plainWriter, plainWriteIndex) ? race : raceWithAtomics(thread, false);
    }

    /** Records a plain write and returns what it races with. */
    public final @Nullable Race writePlain(History thread, @Nullable Object value) {
        Race race = raceWithPlainAccesses(thread, true);
        if (race == null) {
            race = raceWithAtomics(thread, true);
        }
        plainWriter = thread.id;
        plainWriteIndex = thread.nextIndex();
        latestValue = value;
        if (hasAtomicAccesses()) {
            Event write = new Event(thread.id, plainWriteIndex, thread.stamp(), Mode.PLAIN, this, null, true, value);
            write.position = writes.size();
            add(write);
        }
        return race;
    }

    /** The plain access, if any, that the thread's present access races with. */
    public final @Nullable Race raceWithPlainAccesses(History thread, boolean write) {
        Race race = raceWithPlainWrite(thread);
        for (int reader = 0; write && race == null && reader < plainReadIndexes.length; reader++) {
            if (!thread.knows(reader, plainReadIndexes[reader])) {
                race = new Race(reader, false);
            }
        }
        return race;
    }

    /** Whether an access that the thread made now would conflict with an atomic one that it does not know of. */
    public final boolean conflictsWithUnordered(History thread, boolean write) {
        return raceWithAtomics(thread, write) != null;
    }

    private @Nullable Race raceWithPlainWrite(History thread) {
        return plainWriter == Event.NO_THREAD || thread.knows(plainWriter, plainWriteIndex)
                ? null
                : new Race(plainWriter, true);
    }

    private @Nullable Race raceWithAtomics(History thread, boolean write) {
        for (int i = atomicAccesses.size() - 1; i >= 0; i--) {
            Event access = atomicAccesses.get(i);
            if ((write || access.writes) && !thread.knows(access.thread, access.index)) {
                return new Race(access.thread, access.writes);
            }
        }
        return null;
    }

    final void add(Event access) {
        atomicAccesses.add(access);
        if (access.writes) {
            writes.add(access.position, access);
            renumberFrom(access.position);
            latestValue = writes.get(writes.size() - 1).value;
        }
    }

    private void renumberFrom(int first) {
        for (int position = first; position < writes.size(); position++) {
            Event write = writes.get(position);
            write.position = position;
            write.writeRank = position * RANK_STEP;
        }
    }
}
