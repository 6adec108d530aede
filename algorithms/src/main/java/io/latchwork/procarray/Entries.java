package io.latchwork.procarray;

import io.latchwork.internal.Margins;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The words that members advertise, placed by a {@link Layout}. A member has a slot, which it keeps. While it is listed
 * as a writer it also has a position in that list, which has no gaps and changes when another is dropped. Zero stands for
 * none.
 */
final class Entries {
    private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);
    private static final int APART = Margins.LONGS;

    static {
        // Linking an access takes memory and stack, so it must not be left until an xid is half assigned or ended.
        Entries rehearsal = new Entries(Layout.PACKED, 1);
        rehearsal.fill(0, 0);
        rehearsal.setXmin(0, rehearsal.xmin(0));
        rehearsal.clearXmin(0);
    }

    private final long[] words;
    /** The slot of the writer at each position. */
    private final int[] slots;

    private final boolean dense;
    private final int stride;
    private final int countOffset;
    private final int firstXmin;

    Entries(Layout layout, int capacity) {
        dense = layout == Layout.DENSE;
        stride = switch (layout) {
            case PACKED -> 3;
            case PADDED_16 -> 4;
            case CACHE_LINE -> 8;
            case DENSE -> APART;
        };
        countOffset = dense ? capacity : 2;
        firstXmin = dense ? APART + 2 * capacity + APART : APART + 1;
        words = new long[firstXmin + capacity * stride + APART];
        slots = new int[capacity];
    }

    void enlist(int position, int slot) {
        slots[position] = slot;
    }

    /** Gives the position of a writer that is dropped, whose xid and count are zero, to the last writer. */
    void fill(int position, int last) {
        long xid = xid(last);
        long count = subxidCount(last);
        setXid(last, 0);
        setSubxidCount(last, 0);
        slots[position] = slots[last];
        setXid(position, xid);
        setSubxidCount(position, count);
    }

    // Release and acquire, for xids and counts: each pairs with the other. A scan that misses a store is harmless,
    // because an xid below xmax was stored before a later one was assigned and ended, all under locks. So no scenario
    // needs more than opaque, which x86 would run no faster.

    long xid(int position) {
        return (long) WORD.getAcquire(words, xidIndex(position));
    }

    void setXid(int position, long xid) {
        WORD.setRelease(words, xidIndex(position), xid);
    }

    long subxidCount(int position) {
        return (long) WORD.getAcquire(words, xidIndex(position) + countOffset);
    }

    void setSubxidCount(int position, long count) {
        WORD.setRelease(words, xidIndex(position) + countOffset, count);
    }

    long xmin(int slot) {
        return (long) WORD.getVolatile(words, firstXmin + slot * stride);
    }

    void setXmin(int slot, long xmin) {
        WORD.setVolatile(words, firstXmin + slot * stride, xmin);
    }

    void clearXmin(int slot) {
        // Release: pairs with the read in xmin, so that cleanup follows the snapshot's last use. Seeing it late only
        // holds cleanup back.
        WORD.setRelease(words, firstXmin + slot * stride, 0L);
    }

    private int xidIndex(int position) {
        return APART + (dense ? position : slots[position] * stride);
    }
}
