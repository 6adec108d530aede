package io.latchwork.procarray;

/**
 * Where a {@link ProcArray} keeps each member's xid, xmin and count of subxids. It changes speed and nothing else. The
 * three words take 24 bytes here and 12 in PostgreSQL, whose xids are half as wide.
 */
public enum Layout {
    /** Entries of 24 bytes side by side, as in PostgreSQL 9.2 to 13. */
    PACKED,
    /** Entries padded to a multiple of 16 bytes, which is 32. */
    PADDED_16,
    /** Entries padded to 64 bytes, so that no two xmins share a cache line. */
    CACHE_LINE,
    /** As from PostgreSQL 14: arrays without gaps for what a snapshot reads, and 128 bytes for each xmin. */
    DENSE
}
