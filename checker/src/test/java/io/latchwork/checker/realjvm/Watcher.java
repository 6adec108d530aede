package io.latchwork.checker.realjvm;

import java.util.concurrent.atomic.AtomicInteger;

/** A thread that starts once every log is the expected one, and spins until one grows. It is no daemon. */
final class Watcher {
    static final String NAME = "watcher";

    private final AtomicInteger differing;
    private final Thread thread = new Thread(this::spin, NAME);

    Watcher(int logs) {
        differing = new AtomicInteger(logs);
    }

    void oneMatches() {
        if (differing.decrementAndGet() == 0) {
            thread.start();
        }
    }

    void oneHasGoneOn() {
        differing.incrementAndGet();
    }

    private void spin() {
        while (differing.get() == 0) {
            Thread.onSpinWait();
        }
    }
}
