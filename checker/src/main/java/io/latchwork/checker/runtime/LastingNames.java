package io.latchwork.checker.runtime;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The names of objects that checked code was not seen to make. Some of them, such as string constants, outlive a run and
 * can be met first by any thread, so each keeps the first name that it was given.
 */
final class LastingNames {
    private static final class Key extends WeakReference<Object> {
        private final int hash;

        Key(Object object, @Nullable ReferenceQueue<Object> queue) {
            super(object, queue);
            hash = System.identityHashCode(object);
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other == this || (other instanceof Key key && get() != null && key.refersTo(get()));
        }
    }

    private final Map<Key, Long> names = new HashMap<>();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

    long nameOf(Object object, long ifNew) {
        for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
            names.remove(gone);
        }
        return Objects.requireNonNullElse(names.putIfAbsent(new Key(object, collected), ifNew), ifNew);
    }
}
