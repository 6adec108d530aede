package io.latchwork.checker.substitute;

import org.jspecify.annotations.Nullable;

/**
 * As in the JDK, but see {@link Reference}.
 *
 * @param <T> what it refers to
 */
public class WeakReference<T> extends Reference<T> {
    public WeakReference(@Nullable T referent) {
        super(referent, null);
    }

    public WeakReference(@Nullable T referent, @Nullable ReferenceQueue<? super T> queue) {
        super(referent, queue);
    }
}
