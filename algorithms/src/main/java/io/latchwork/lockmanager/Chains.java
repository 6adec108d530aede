package io.latchwork.lockmanager;

import io.latchwork.internal.Hashes;
import org.jspecify.annotations.Nullable;

/**
 * A hash table whose members carry their own links. Unlike {@code HashMap} it shrinks, removes a member without calling
 * the user's code or allocating, and keeps a few removed members for reuse.
 */
final class Chains<M extends Chains.Member<M>> {
    abstract static class Member<M extends Member<M>> {
        int hash;

        @Nullable
        M next;
    }

    private static final int FEWEST_BUCKETS = 16;
    private static final int MOST_SPARES = 16;
    // The members of one partition agree in the bits that Hashes.index looks at, until they are mixed again.
    private static final int REMIX = 0x85EBCA6B;

    // Kept, so that a table which has become empty can shrink without allocating.
    private final @Nullable Object[] fewestBuckets = new Object[FEWEST_BUCKETS];
    private @Nullable Object[] buckets = fewestBuckets;
    private int size;
    private @Nullable M spare;
    private int spares;

    /** Returns the start of the chain in which members with this hash are. */
    @Nullable
    M first(int hash) {
        return bucket(indexOf(hash));
    }

    int bucketCount() {
        return buckets.length;
    }

    @SuppressWarnings("unchecked") // only members are stored
    @Nullable
    M bucket(int index) {
        return (M) buckets[index];
    }

    /** Returns a member that was removed earlier, or null. */
    @Nullable
    M takeSpare() {
        M taken = spare;
        if (taken != null) {
            spare = taken.next;
            spares--;
        }
        return taken;
    }

    /** Does all the allocation that the next {@link #add} needs, and shrinks a table that is mostly empty. */
    void makeRoom() {
        if (size == buckets.length) {
            resize(2 * size);
        } else if (buckets.length > FEWEST_BUCKETS && size < buckets.length / 8) {
            resize(Math.max(FEWEST_BUCKETS, 2 * size));
        }
    }

    void add(M member, int hash) {
        member.hash = hash;
        link(member);
        size++;
    }

    void remove(M member) {
        M before = null;
        for (M each = first(member.hash); each != null && each != member; each = each.next) {
            before = each;
        }
        if (before == null) {
            buckets[indexOf(member.hash)] = member.next;
        } else {
            before.next = member.next;
        }
        if (--size == 0) {
            buckets = fewestBuckets;
        }
        if (spares < MOST_SPARES) {
            member.next = spare;
            spare = member;
            spares++;
        }
    }

    private void resize(int bucketCount) {
        @Nullable Object[] old = buckets;
        buckets = new Object[bucketCount];
        for (int index = 0; index < old.length; index++) {
            @SuppressWarnings("unchecked") // only members are stored
            M member = (M) old[index];
            old[index] = null;
            while (member != null) {
                M next = member.next;
                link(member);
                member = next;
            }
        }
    }

    private void link(M member) {
        int index = indexOf(member.hash);
        member.next = bucket(index);
        buckets[index] = member;
    }

    private int indexOf(int hash) {
        return Hashes.index(hash * REMIX, buckets.length);
    }
}
