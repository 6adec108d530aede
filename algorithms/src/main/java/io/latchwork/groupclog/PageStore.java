package io.latchwork.groupclog;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Where a {@link CommitLog} keeps its pages of 8,192 bytes. Reads and writes come from many threads, beside any other
 * call but {@code close}, though never two at once for one page. The other calls come one at a time. No method may call
 * back into the commit log.
 */
public interface PageStore extends Closeable {
    /** Returns an empty store that keeps every written page on the heap. Closing it does nothing. */
    static PageStore inMemory() {
        return new MemoryStore();
    }

    /**
     * Opens a directory in PostgreSQL's {@code pg_xact} layout, and creates it if it is missing. One that cannot be
     * written is opened to be read. It knows which pages it has made durable, and throws rather than read a lost one
     * as zeros.
     *
     * @throws IOException if it is open already, here or in another process, or one of its files is damaged or missing
     */
    static PageStore inDirectory(Path directory) throws IOException {
        return DirectoryStore.open(directory, Page.STANDARD_BYTES);
    }

    /**
     * Opens such a directory only to read it, and creates and changes nothing. Any number of readers may have it open.
     *
     * @throws IOException if it is missing or has a writer, or one of its files is damaged or missing
     */
    static PageStore inDirectoryReadOnly(Path directory) throws IOException {
        return DirectoryStore.open(directory, true, Page.STANDARD_BYTES);
    }

    /**
     * Fills {@code bytes}, which are zero, with a page. It leaves them alone if the page was never written.
     *
     * @throws IOException if it fails; it may be called again
     */
    void read(long page, byte[] bytes) throws IOException;

    /**
     * Writes a page. After a failure or a crash, each of its bytes must be either the old one or the new one.
     *
     * @throws IOException if it fails; it may be called again
     */
    void write(long page, byte[] bytes) throws IOException;

    /**
     * Makes durable every write that ended before the call.
     *
     * @throws IOException if it fails, which is final
     */
    void sync() throws IOException;

    /**
     * Returns the highest page that it holds, or -1 if it holds none.
     *
     * @throws IOException if it fails; it may be called again
     */
    long lastPage() throws IOException;

    /**
     * Returns the xid last given to {@link #saveHorizon}, or zero.
     *
     * @throws IOException if it fails, and the log is not opened
     */
    long horizon() throws IOException;

    /**
     * Durably records the lowest xid that may still be asked for.
     *
     * @throws IOException if it fails; it may be called again
     */
    void saveHorizon(long xid) throws IOException;

    /**
     * Frees as many as it likes of the pages below this one. They will not be read or written again.
     *
     * @throws IOException if it fails; it may be called again
     */
    void discardBefore(long page) throws IOException;

    /** Returns whether writes are certain to fail, so that the commit log can refuse a change at once. */
    default boolean isReadOnly() {
        return false;
    }
}
