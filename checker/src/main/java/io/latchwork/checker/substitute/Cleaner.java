package io.latchwork.checker.substitute;

import io.latchwork.checker.jdk.SystemCalls;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;

/** Nothing is collected during an execution, so an action runs only on request. */
public final class Cleaner {
    /** As in the JDK. */
    public interface Cleanable {
        void clean();
    }

    private Cleaner() {}

    public static Cleaner create() {
        return new Cleaner();
    }

    public static Cleaner create(ThreadFactory factory) {
        return create();
    }

    public Cleanable register(Object watched, Runnable action) {
        SystemCalls.refuseIfCollectorMatters();
        AtomicBoolean cleaned = new AtomicBoolean();
        return () -> {
            if (!cleaned.getAndSet(true)) {
                action.run();
            }
        };
    }
}
