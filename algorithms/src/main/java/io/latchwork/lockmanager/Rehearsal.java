package io.latchwork.lockmanager;

import io.latchwork.LockMode;

/**
 * Takes, moves and releases a lock once before any real one. The JVM allocates when it first loads a class or links an
 * atomic access, and that must not happen during a claim, a grant or a release.
 */
final class Rehearsal {
    // Not a static initializer, which would fail for good if the heap happened to be full.
    private static volatile boolean done;

    private Rehearsal() {}

    static void runOnce() {
        if (done) {
            return;
        }
        LockManager<String> manager = new LockManager.Builder<String>()
                .sizes(1, 1)
                .fastPathSlots(1)
                .maxBackends(2)
                .build();
        try (Backend<String> reader = manager.connect("reader");
                Backend<String> writer = manager.connect("writer")) {
            reader.begin();
            reader.tryLock("key", LockMode.ACCESS_SHARE);
            writer.tryLock("key", LockMode.ACCESS_EXCLUSIVE);
        }
        done = true;
    }
}
