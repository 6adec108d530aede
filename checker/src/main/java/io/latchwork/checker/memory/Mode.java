package io.latchwork.checker.memory;

/** How strongly an event is ordered. RC11's rlx is opaque and its sc is volatile. */
public enum Mode {
    PLAIN("plain", false, false, false),
    /** A plain access that may race. It is like an opaque one, except that its thread's reads need not agree. */
    RACY("plain", false, false, false),
    OPAQUE("opaque", false, false, false),
    ACQUIRE("acquire", true, false, false),
    RELEASE("release", false, true, false),
    VOLATILE("volatile", true, true, true),
    /** Taking a lock or a permit: in the synchronization order, but publishing nothing. */
    SYNC_ACQUIRE("sync", true, false, true),
    /** Giving one back: in the synchronization order, but learning nothing. */
    SYNC_RELEASE("sync", false, true, true),
    /** Finding none to take: in the synchronization order, and no more. */
    SYNC_ONLY("sync", false, false, true),
    /** A fence that orders earlier stores before later stores, and no load. */
    STORE_STORE("store-store", false, false, false),
    /** A fence that orders earlier loads before later loads, and no store. */
    LOAD_LOAD("load-load", false, false, false);

    private final String label;
    final boolean acquires;
    final boolean releases;
    final boolean sc;

    Mode(String label, boolean acquires, boolean releases, boolean sc) {
        this.label = label;
        this.acquires = acquires;
        this.releases = releases;
        this.sc = sc;
    }

    public String label() {
        return label;
    }

    /** Whether a compiler has to read a plain variable again after an access of this mode. */
    public boolean isBarrier() {
        return acquires || sc;
    }

    public boolean isSequentiallyConsistent() {
        return sc;
    }
}
