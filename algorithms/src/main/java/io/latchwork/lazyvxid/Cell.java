package io.latchwork.lazyvxid;

import io.latchwork.internal.Margins;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** One backend's word, on a cache line of its own. {@link LazyVxidLocks} gives it meaning. */
final class Cell<O> {
    private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);

    final Object origin;
    final O owner;
    final int number;
    private final long[] line = Margins.longs(1);

    Cell(Object origin, O owner, int number, long word) {
        this.origin = origin;
        this.owner = owner;
        this.number = number;
        line[Margins.LONGS] = word;
    }

    long get() {
        return (long) WORD.getVolatile(line, Margins.LONGS);
    }

    void publish(long word) {
        // Release: pairs with get(), so that whoever learns from this word that an earlier transaction has ended sees
        // its work. RC11 would allow opaque after this thread's own swap, but Java does not promise that.
        WORD.setRelease(line, Margins.LONGS, word);
    }

    long swap(long word) {
        return (long) WORD.getAndSet(line, Margins.LONGS, word);
    }

    boolean replace(long expected, long word) {
        return WORD.compareAndSet(line, Margins.LONGS, expected, word);
    }
}
