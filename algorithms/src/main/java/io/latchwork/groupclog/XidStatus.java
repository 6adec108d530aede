package io.latchwork.groupclog;

/** What the commit log holds for a transaction id. The ordinal is the two bits that PostgreSQL stores. */
public enum XidStatus {
    /** Never set: running, not yet begun, or lost in a crash. It may change to anything. */
    IN_PROGRESS,
    /** Final. */
    COMMITTED,
    /** Final. */
    ABORTED,
    /** A subtransaction whose tree is being committed, and which follows its parent. It may become final. */
    SUB_COMMITTED;

    private static final XidStatus[] BY_BITS = values();

    static XidStatus ofBits(int bits) {
        return BY_BITS[bits];
    }

    @SuppressWarnings("EnumOrdinal")
    int bits() {
        return ordinal();
    }

    boolean isFinal() {
        return this == COMMITTED || this == ABORTED;
    }

    void refuseIllegalChange(long xid, XidStatus next) {
        if (next != this && (isFinal() || next == IN_PROGRESS)) {
            throw new IllegalStateException("xid " + xid + " is " + this + " and cannot become " + next);
        }
    }
}
