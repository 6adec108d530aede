package io.latchwork.checker.memory;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One variable in the graph: its writes in modification order, and its accesses, to find a data race. Without a race,
 * a plain read sees the last write and a plain write comes last, so neither has a choice.
 */
public final class Location {
    /** Leaves room between two writes for the readers of the first and for a write on trial. */
    static final int RANK_STEP = 4;

    private Event[] writes = new Event[2];
    private int writeCount = 1;

    // Two lists through Event.previousHere. A plain write is ordered after all that came before it, or else it races,
    // so no walk needs to go past one.
    private Event newestAtomicOrWrite;
    private @Nullable Event newestPlainRead;
    private Event newestPlainWrite;

    public Location(long initialValue) {
        Event initial = new Event(Event.NO_THREAD, 0, 0, Mode.PLAIN, this, null, true, initialValue);
        writes[0] = initial;
        newestAtomicOrWrite = initial;
        newestPlainWrite = initial;
    }

    /** The write that is last in modification order. */
    public Event latest() {
        return writes[writeCount - 1];
    }

    /** The write at a place in modification order, where 0 is the initial value. */
    public Event write(int position) {
        return writes[position];
    }

    public int writeCount() {
        return writeCount;
    }

    /**
     * COHERENCE, "hb; eco? is irreflexive": the position of the oldest write that the thread may still read or write
     * after, which is the newest one that it knows to have been made or seen.
     */
    public int oldestVisible(History thread, boolean toWrite) {
        int oldest = newestPlainWrite.position;
        for (Event access = newestAtomicOrWrite;
                access != null && access != newestPlainWrite && oldest < writeCount - 1;
                access = access.previousHere) {
            if (thread.knows(access, toWrite)) {
                oldest = Math.max(oldest, access.write().position);
            }
        }
        return oldest;
    }

    /**
     * The same for a plain read that may race, which its thread's own plain accesses bind only across a fence. Of the
     * writes from there on, {@link #isHidden} rules out some more.
     */
    public int oldestVisibleToRacyRead(History thread) {
        int oldest = newestPlainWrite.position;
        for (Event access = newestAtomicOrWrite;
                access != null && access != newestPlainWrite;
                access = access.previousHere) {
            boolean isLoose =
                    access.mode == Mode.RACY && access.thread == thread.id && access.index > thread.last.lastFence;
            if (!isLoose && thread.knows(access, false)) {
                oldest = Math.max(oldest, access.write().position);
            }
        }
        return oldest;
    }

    /** JLS 17.4.5: whether the thread knows both the write at this position and a later one. */
    public boolean isHidden(int position, History thread) {
        for (int later = position + 1; later < writeCount && thread.knows(writes[position], false); later++) {
            if (thread.knows(writes[later], false)) {
                return true;
            }
        }
        return false;
    }

    /** The plain access, if any, that the thread's access would race with. */
    public @Nullable Event unorderedPlainAccess(History thread, boolean write) {
        if (!thread.knows(newestPlainWrite, write)) {
            return newestPlainWrite;
        }
        for (Event read = write ? newestPlainRead : null;
                read != null && read.stamp > newestPlainWrite.stamp;
                read = read.previousHere) {
            if (!thread.knows(read, true)) {
                return read;
            }
        }
        return null;
    }

    /** The atomic access, if any, that conflicts with the thread's access and is not ordered before it. */
    public @Nullable Event unorderedAtomicAccess(History thread, boolean write) {
        for (Event access = newestAtomicOrWrite;
                access != null && access != newestPlainWrite;
                access = access.previousHere) {
            if ((write || access.writes) && !thread.knows(access, write)) {
                return access;
            }
        }
        return null;
    }

    /** The head of the list of its atomic accesses and its writes. */
    Event newestAccess() {
        return newestAtomicOrWrite;
    }

    void add(Event access) {
        if (access.mode == Mode.PLAIN && !access.writes) {
            access.previousHere = newestPlainRead;
            newestPlainRead = access;
            return;
        }
        access.previousHere = newestAtomicOrWrite;
        newestAtomicOrWrite = access;
        if (access.writes) {
            if (writeCount == writes.length) {
                writes = Arrays.copyOf(writes, writeCount * 2);
            }
            int position = access.position;
            for (int later = writeCount++; later > position; later--) {
                place(writes[later - 1], later);
            }
            place(access, position);
            newestPlainWrite = access.mode == Mode.PLAIN ? access : newestPlainWrite;
        }
    }

    /** Takes back the access that was added last. */
    void remove(Event access) {
        if (access == newestPlainRead) {
            newestPlainRead = access.previousHere;
            return;
        }
        newestAtomicOrWrite = Objects.requireNonNull(access.previousHere);
        if (access.writes) {
            writeCount--;
            for (int later = access.position; later < writeCount; later++) {
                place(writes[later + 1], later);
            }
            if (access == newestPlainWrite) {
                int position = writeCount - 1;
                while (writes[position].mode != Mode.PLAIN) {
                    position--;
                }
                newestPlainWrite = writes[position];
            }
        }
    }

    private void place(Event write, int position) {
        writes[position] = write;
        write.position = position;
        write.writeRank = position * RANK_STEP;
    }
}
