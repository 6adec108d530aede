package io.latchwork.groupcommit;

import java.io.Closeable;
import java.io.IOException;

/** The bytes under a {@link LogFile}. One write and one sync may run at the same time. It may be closed twice. */
interface Storage extends Closeable {
    /** Writes all of the range, or throws. */
    void write(long position, byte[] bytes, int offset, int length) throws IOException;

    /** Makes durable every write that ended before the call. */
    void sync() throws IOException;

    /**
     * Follows a sync, and throws if the bytes are no longer where recovery would look for them. They may yet be put
     * back. Unless this is the last chance, it may leave the look to a later sync.
     */
    default void requireInPlace(boolean lastChance) throws IOException {}
}
