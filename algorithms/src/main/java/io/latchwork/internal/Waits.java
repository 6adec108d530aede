package io.latchwork.internal;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What other packages of the library need of a {@code Backend}, and users do not. None of it allocates. */
public final class Waits {
    /** The hidden methods. */
    public interface Access {
        void cancel(Object backend);

        boolean isInTransaction(Object backend);
    }

    // Written once by the initializer of Backend, whose end happens-before every read.
    private static @Nullable Access access;

    private Waits() {}

    public static void register(Access methods) {
        access = methods;
    }

    /**
     * Ends the present wait of a backend, and all its later ones, as if they had timed out. A call with no timeout then
     * returns <b>without what it asked for</b>, so its caller must know of the cancellation. Any thread may call this,
     * also after the backend has closed. It takes no lock.
     */
    public static void cancel(Object backend) {
        Objects.requireNonNull(access).cancel(backend);
    }

    /** Like {@code backend.vxid().isPresent()}. */
    public static boolean isInTransaction(Object backend) {
        return Objects.requireNonNull(access).isInTransaction(backend);
    }
}
