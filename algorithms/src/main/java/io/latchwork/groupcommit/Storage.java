package io.latchwork.groupcommit;

import java.io.Closeable;
import java.io.IOException;

/** The bytes under a {@link LogFile}. One write and one sync may run at the same time. */
interface Storage extends Closeable {
    /** Writes all of the range, or throws. */
    void write(long position, byte[] bytes, int offset, int length) throws IOException;

    /** Makes durable every write that ended before the call. */
    void sync() throws IOException;
}
