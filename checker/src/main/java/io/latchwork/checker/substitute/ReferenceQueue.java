package io.latchwork.checker.substitute;

import io.latchwork.checker.jdk.SystemCalls;
import io.latchwork.checker.runtime.Monitors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Holds the references that the program has enqueued itself, the newest first as in the JDK.
 *
 * @param <T> what they refer to
 */
public class ReferenceQueue<T> {
    private record Link<T>(
            Reference<? extends T> reference, @Nullable Link<T> next) {}

    private final Object lock = new Object();
    private volatile @Nullable Link<T> head;

    public ReferenceQueue() {}

    public @Nullable Reference<? extends T> poll() {
        SystemCalls.refuseIfCollectorMatters();
        if (head == null) {
            return null;
        }
        synchronized (lock) {
            Link<T> first = head;
            if (first == null) {
                return null;
            }
            head = first.next;
            first.reference.isInQueue = false;
            return first.reference;
        }
    }

    public @Nullable Reference<? extends T> remove() throws InterruptedException {
        return remove(0);
    }

    public @Nullable Reference<? extends T> remove(long millis) throws InterruptedException {
        SystemCalls.refuseIfCollectorMatters();
        long nanos = millis == 0 ? Long.MAX_VALUE : TimeUnit.MILLISECONDS.toNanos(millis);
        synchronized (lock) {
            boolean inTime = true;
            while (head == null && inTime) {
                inTime = Monitors.of(lock).waitForNotify(nanos);
            }
            return poll();
        }
    }

    final boolean add(Reference<? extends T> reference) {
        synchronized (lock) {
            if (reference.wasEnqueued) {
                return false;
            }
            reference.wasEnqueued = true;
            reference.isInQueue = true;
            head = new Link<>(reference, head);
            lock.notifyAll();
            return true;
        }
    }

    final boolean has(Reference<?> reference) {
        synchronized (lock) {
            return reference.isInQueue;
        }
    }
}
