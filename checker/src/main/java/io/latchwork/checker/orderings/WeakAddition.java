package io.latchwork.checker.orderings;

import java.util.concurrent.atomic.AtomicIntegerArray;

/** The weaker forms of {@code getAndAdd} that an atomic array lacks. {@link Weakener} adds this to the classes. */
public final class WeakAddition {
    private WeakAddition() {}

    public static int getAndAddAcquire(AtomicIntegerArray array, int index, int delta) {
        while (true) {
            int seen = array.getOpaque(index);
            if (array.compareAndExchangeAcquire(index, seen, seen + delta) == seen) {
                return seen;
            }
        }
    }

    public static int getAndAddRelease(AtomicIntegerArray array, int index, int delta) {
        while (true) {
            int seen = array.getOpaque(index);
            if (array.compareAndExchangeRelease(index, seen, seen + delta) == seen) {
                return seen;
            }
        }
    }
}
