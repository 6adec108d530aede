package io.latchwork.checker.substitute;

import org.jspecify.annotations.Nullable;

/**
 * As in the JDK, but see {@link Reference}.
 *
 * @param <T> what it refers to
 */
public class SoftReference<T> extends Reference<T> {
    public SoftReference(@Nullable T referent) {
        super(referent, null);
    }

    public SoftReference(@Nullable T referent, @Nullable ReferenceQueue<? super T> queue) {
        super(referent, queue);
    }
}
