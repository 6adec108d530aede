package io.latchwork.groupclog;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * One stay of a page in the cache: two bits an xid, lowest xid in the lowest bits. It is never reused for another page,
 * so a reader that holds one needs no lock. Changes are made under the bank's lock.
 */
final class Page {
    static final int STANDARD_BYTES = 8192;
    static final int XIDS_PER_BYTE = 4;
    private static final VarHandle BYTE = MethodHandles.arrayElementVarHandle(byte[].class);

    final long number;
    /** A power of two in length. */
    final byte[] bytes;
    /** The bank's clock at its last use. */
    volatile long used;

    // Under the bank's lock while the page is in its slot, and otherwise under the I/O lock.
    boolean dirty;
    /** How far the log must be durable before the page is written. */
    long logPosition;
    /** Under the I/O lock: it was marked clean for a write that has not succeeded. */
    boolean writeOwed;

    Page(long number, byte[] bytes) {
        this.number = number;
        this.bytes = bytes;
    }

    XidStatus status(long xid) {
        return XidStatus.ofBits(((byte) BYTE.getVolatile(bytes, indexOf(xid)) >> shiftOf(xid)) & 3);
    }

    void set(long xid, XidStatus status) {
        int index = indexOf(xid);
        int others = bytes[index] & ~(3 << shiftOf(xid));
        BYTE.setVolatile(bytes, index, (byte) (others | (status.bits() << shiftOf(xid))));
    }

    private int indexOf(long xid) {
        return (int) (xid >>> 2) & (bytes.length - 1);
    }

    private static int shiftOf(long xid) {
        return 2 * ((int) xid & 3);
    }
}
