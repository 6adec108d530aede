package io.latchwork.checker.substitute;

import io.latchwork.checker.jdk.SystemCalls;
import org.jspecify.annotations.Nullable;

/**
 * Nothing is collected during an execution, so only the program itself clears or enqueues a reference.
 *
 * @param <T> what it refers to
 */
public abstract class Reference<T> {
    @SuppressWarnings(
            "FieldCanBeFinal") // as in the JDK, it has no guarantee if the reference is published through a race
    private @Nullable T referent;

    private final @Nullable ReferenceQueue<? super T> queue;
    private volatile boolean cleared;

    // Guarded by the queue's lock.
    boolean wasEnqueued;
    boolean isInQueue;

    Reference(@Nullable T referent, @Nullable ReferenceQueue<? super T> queue) {
        this.referent = referent;
        this.queue = queue;
    }

    public static void reachabilityFence(@Nullable Object object) {}

    public @Nullable T get() {
        return referent();
    }

    @SuppressWarnings("ReferenceEquality")
    public final boolean refersTo(@Nullable T object) {
        return referent() == object;
    }

    public void clear() {
        cleared = true;
    }

    public boolean enqueue() {
        cleared = true;
        return queue != null && queue.add(this);
    }

    public boolean isEnqueued() {
        return queue != null && queue.has(this);
    }

    private @Nullable T referent() {
        SystemCalls.refuseIfCollectorMatters();
        return cleared ? null : referent;
    }
}
