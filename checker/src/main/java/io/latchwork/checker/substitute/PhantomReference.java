package io.latchwork.checker.substitute;

import org.jspecify.annotations.Nullable;

/**
 * As in the JDK, but see {@link Reference}.
 *
 * @param <T> what it refers to
 */
public class PhantomReference<T> extends Reference<T> {
    public PhantomReference(@Nullable T referent, @Nullable ReferenceQueue<? super T> queue) {
        super(referent, queue);
    }

    @Override
    public @Nullable T get() {
        return null;
    }
}
