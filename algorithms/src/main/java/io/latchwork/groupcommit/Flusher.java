package io.latchwork.groupcommit;

import java.io.IOException;

/** Makes a log durable for a {@link GroupCommit}, which calls it from one thread at a time. */
@FunctionalInterface
public interface Flusher {
    /**
     * Makes the log durable up to a position. Each call happens-before the next.
     *
     * @param upTo the highest position that anyone has asked for
     * @return the position below which everything is now durable. It may be beyond {@code upTo}. If it is short, the
     *     flusher is called again; if it is no further than before, the flush has failed.
     * @throws IOException if the flush failed. Whatever is thrown is final: the flusher is never called again.
     */
    long flush(long upTo) throws IOException;
}
