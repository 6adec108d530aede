package io.latchwork.fastpath;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Up to 64 backends with consecutive numbers, and for each hash class a word with a bit for those registered in it. */
final class Group<O> {
    static final int SIZE = Long.SIZE;

    final int firstNumber;
    final AtomicReferenceArray<@Nullable Slots<O>> members;
    private final AtomicLongArray registered;

    /** The next by number. A group that has left the list keeps it, for the scans that are passing through. */
    volatile @Nullable Group<O> next;

    /** Used only in connecting and disconnecting. */
    int connected;

    Group(int firstNumber, int size, int classes) {
        this.firstNumber = firstNumber;
        members = new AtomicReferenceArray<>(size);
        registered = new AtomicLongArray(classes);
    }

    long registeredIn(int hashClass) {
        return registered.get(hashClass);
    }

    /** Writes only if the backend is not registered yet. */
    void register(int hashClass, long backend) {
        long seen = registered.get(hashClass);
        while ((seen & backend) == 0 && !registered.compareAndSet(hashClass, seen, seen | backend)) {
            seen = registered.get(hashClass);
        }
    }

    /** Takes the word as the caller has read it. */
    void deregister(int hashClass, long seen, long backends) {
        while ((seen & backends) != 0 && !registered.compareAndSet(hashClass, seen, seen & ~backends)) {
            seen = registered.get(hashClass);
        }
    }
}
