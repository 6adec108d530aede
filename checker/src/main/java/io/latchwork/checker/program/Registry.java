package io.latchwork.checker.program;

import java.util.Arrays;

/** Numbers things so that rewritten code can name them by a constant. Safe to read while classes are loading. */
public final class Registry<T> {
    private volatile Object[] items = new Object[64];
    private int size;

    public synchronized int add(T item) {
        Object[] next = size < items.length ? items : Arrays.copyOf(items, size * 2);
        next[size] = item;
        items = next;
        return size++;
    }

    @SuppressWarnings("unchecked")
    public T get(int id) {
        return (T) items[id];
    }
}
