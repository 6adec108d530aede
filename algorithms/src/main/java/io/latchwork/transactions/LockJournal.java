package io.latchwork.transactions;

import io.latchwork.LockMode;
import io.latchwork.internal.Hashes;
import io.latchwork.internal.Waits;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The holds that a transaction has taken while a savepoint was open, in order, so that a rollback can give up just those.
 * The backend counts holds, so a mode that was also taken before the savepoint stays. Releasing a lock early gives up its
 * newest hold.
 *
 * @param <K> the type of a lock's key
 */
final class LockJournal<K> {
    /** The holds of one mode on one key that were taken between one savepoint and the next. */
    static final class Entry<K> {
        long holds;

        private final K key;
        private final LockMode mode;
        private final int hash;
        private long savepoint;
        private @Nullable Entry<K> older;
        private @Nullable Entry<K> newer;
        private @Nullable Entry<K> olderOfSameLock;
        private @Nullable Entry<K> nextInBucket;

        private Entry(K key, LockMode mode) {
            this.key = Objects.requireNonNull(key, "key");
            this.mode = Objects.requireNonNull(mode, "mode");
            hash = key.hashCode();
        }
    }

    /**
     * A hash table of one entry for each lock. A rollback must work on a full heap, and {@code HashMap.remove} can allocate
     * when many keys collide. Here only {@link #makeRoom} allocates, and only {@link #get} calls a key's {@code equals}.
     */
    private static final class Index<K> {
        private @Nullable Entry<K>[] buckets = newBuckets(8);
        private int size;

        /** Returns the entry that is for the same lock. */
        @Nullable
        Entry<K> get(Entry<K> like) {
            Entry<K> entry = buckets[bucketOf(like)];
            while (entry != null
                    && !(entry.hash == like.hash && entry.mode == like.mode && Objects.equals(like.key, entry.key))) {
                entry = entry.nextInBucket;
            }
            return entry;
        }

        void makeRoom() {
            if (size < buckets.length) {
                return;
            }
            @Nullable Entry<K>[] old = buckets;
            buckets = newBuckets(2 * old.length);
            size = 0;
            for (Entry<K> first : old) {
                for (Entry<K> entry = first, next; entry != null; entry = next) {
                    next = entry.nextInBucket;
                    add(entry);
                }
            }
        }

        void add(Entry<K> entry) {
            int bucket = bucketOf(entry);
            entry.nextInBucket = buckets[bucket];
            buckets[bucket] = entry;
            size++;
        }

        void remove(Entry<K> entry) {
            int bucket = bucketOf(entry);
            Entry<K> before = Objects.requireNonNull(buckets[bucket]);
            if (before == entry) {
                buckets[bucket] = entry.nextInBucket;
            } else {
                while (before.nextInBucket != entry) {
                    before = Objects.requireNonNull(before.nextInBucket);
                }
                before.nextInBucket = entry.nextInBucket;
            }
            entry.nextInBucket = null;
            size--;
        }

        private int bucketOf(Entry<K> entry) {
            return Hashes.index(entry.hash, buckets.length);
        }

        @SuppressWarnings("unchecked")
        private static <K> @Nullable Entry<K>[] newBuckets(int count) {
            return (Entry<K>[]) new Entry<?>[count];
        }
    }

    private final Waits.Internals<K> backend;
    private final Index<K> newestOfLock = new Index<>();
    private @Nullable Entry<K> newest;

    LockJournal(Waits.Internals<K> backend) {
        this.backend = backend;
    }

    /** Returns the entry in which to count a hold. Call it before the lock is taken, since it allocates. */
    Entry<K> entryFor(K key, LockMode mode, long savepoint) {
        Entry<K> entry = new Entry<>(key, mode);
        Entry<K> last = newestOfLock.get(entry);
        if (last != null && last.savepoint == savepoint) {
            return last;
        }
        if (last == null) {
            newestOfLock.makeRoom();
        } else {
            newestOfLock.remove(last);
        }
        newestOfLock.add(entry);
        entry.savepoint = savepoint;
        entry.olderOfSameLock = last;
        entry.older = newest;
        if (newest != null) {
            newest.newer = entry;
        }
        newest = entry;
        return entry;
    }

    /**
     * Joins the newest entries of a lock that no open savepoint separates any more. So a lock has about as many entries as
     * savepoints are open, however many have been released.
     */
    void compact(K key, LockMode mode, @Nullable Savepoint innermost) {
        Entry<K> entry = newestOfLock.get(new Entry<>(key, mode));
        if (entry == null || entry.olderOfSameLock == null) {
            return;
        }
        Savepoint owner = innermost;
        while (owner != null && owner.number > entry.savepoint) {
            owner = owner.enclosing;
        }
        long since = owner == null ? 0 : owner.number;
        for (Entry<K> older = entry.olderOfSameLock;
                older != null && older.savepoint >= since;
                older = entry.olderOfSameLock) {
            drop(entry);
            older.holds += entry.holds;
            entry = older;
        }
    }

    /** Gives up one hold, which may be from before every savepoint. */
    void unlock(K key, LockMode mode) {
        Entry<K> entry = newestOfLock.get(new Entry<>(key, mode));
        while (entry != null && entry.holds == 0) {
            entry = entry.olderOfSameLock;
        }
        backend.unlockUnkept(key, mode);
        if (entry != null) {
            entry.holds--;
            dropIfEmpty(entry);
        }
    }

    /** If a key's {@code hashCode} or {@code equals} throws, the call can be repeated. */
    void releaseSince(long savepoint) {
        for (Entry<K> entry = newest; entry != null && entry.savepoint >= savepoint; entry = newest) {
            for (; entry.holds > 0; entry.holds--) {
                backend.unlockUnkept(entry.key, entry.mode);
            }
            drop(entry);
        }
    }

    /** Keeps memory in step with the locks that are held. */
    void dropIfEmpty(Entry<K> entry) {
        if (entry.holds == 0 && newestOfLock.get(entry) == entry) {
            drop(entry);
        }
    }

    /** Forgets every hold. Clearing the index would cost by the most that it ever held. */
    void clear() {
        while (newest != null) {
            drop(newest);
        }
    }

    private void drop(Entry<K> entry) {
        newestOfLock.remove(entry);
        if (entry.olderOfSameLock != null) {
            newestOfLock.add(entry.olderOfSameLock);
        }
        if (entry.older != null) {
            entry.older.newer = entry.newer;
        }
        if (entry.newer != null) {
            entry.newer.older = entry.older;
        } else {
            newest = entry.older;
        }
        entry.older = null;
        entry.newer = null;
    }
}
