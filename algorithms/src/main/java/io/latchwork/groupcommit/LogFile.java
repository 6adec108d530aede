package io.latchwork.groupcommit;

import io.latchwork.internal.Cleanup;
import io.latchwork.internal.FileGuard;
import io.latchwork.internal.FinalFailure;
import io.latchwork.internal.Headroom;
import io.latchwork.lwlock.LWLock;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An append-only file for any number of threads, to use with {@link GroupCommit#builderFor}. Unlike a
 * {@code FileChannel}, it is not closed by an interrupt: its methods ignore interrupts and keep the flag.
 *
 * <p>The file holds the appended bytes and nothing else, and a position is an offset in it. After a crash it may end in
 * a torn record or in preallocated zeros, so records need a length and a checksum of their own.
 *
 * <p>An append writes to the file before it returns, unless the log was opened with a buffer. Then a batch of commits
 * takes one write, which is much faster with many clients, and a record is sure to be in the file only after a sync.
 *
 * <p>The first failed append or sync is final: every later one throws with that cause. Once it is closed, they throw
 * {@link IllegalStateException}. While the file is removed, renamed or replaced, {@code close} throws, and so does a
 * sync, within 10 ms.
 *
 * <p>A log has one writer. A second is refused under any name of the file, from any class loader or process. A copy of
 * the file is another log, and may be made while this one is open.
 *
 * <p><b>Protocol.</b> Appends take turns under one lock, and each publishes its end only after its write or copy. A
 * sync, under another lock, reads that end <b>before</b> it syncs; if there is a buffer, it takes the first lock to
 * write that out. <b>Invariant.</b> NoHole: everything below a position that {@code append} returned is in the file or
 * the buffer, and everything below one that {@code sync} returned is durable.
 *
 * <p><b>Ordering.</b> The end and the failure are volatile.
 */
public final class LogFile implements Closeable {
    private static final int ZEROS_PER_WRITE = 8192;
    private static final int MAX_BUFFER_BYTES = 1 << 30;

    private final Storage storage;
    private final LWLock appendLock = new LWLock();
    // Two syncs must not overlap: the system reports a lost write to only one of them.
    private final LWLock syncLock = new LWLock();
    private final byte[] buffer;
    private final long openedAt;
    private volatile long appended;
    private volatile @Nullable Throwable failure;
    private int buffered; // under appendLock: how many of the last bytes are not yet in the file
    private long allocated; // under appendLock
    private boolean closed; // written under both locks
    private boolean released; // under both locks: the storage is closed too

    LogFile(Storage storage, long end, byte[] buffer) {
        this.storage = storage;
        this.buffer = buffer;
        openedAt = end;
        appended = end;
    }

    /**
     * Creates an empty log, and makes its name durable.
     *
     * @throws IOException if the file exists or cannot be made
     */
    public static LogFile create(Path file) throws IOException {
        return create(file, 0);
    }

    /**
     * Like {@link #create(Path)}, with a buffer in which appends collect until a sync.
     *
     * @param bufferBytes from 0, for none, to 2^30. Room for one batch of records is enough.
     * @throws IOException if the file exists or cannot be made
     */
    public static LogFile create(Path file, int bufferBytes) throws IOException {
        refuseIfNoBufferSize(bufferBytes);
        Headroom.forOperation();
        byte[] buffer = new byte[bufferBytes];
        Files.createFile(file);
        try {
            return around(FileStorage.openNew(file), 0, buffer);
        } catch (FileGuard.InUseException e) {
            throw e; // so the file is another's now
        } catch (Throwable e) {
            try {
                FileStorage.deleteIfUnused(file); // so that the call can be repeated
            } catch (IOException alsoFailed) {
                e.addSuppressed(alsoFailed);
            }
            throw e;
        }
    }

    /**
     * Opens a log to append at {@code end}, where recovery found its last whole record to end. <b>Everything from there
     * on is discarded</b>, so that an old record cannot reappear behind a new one. The rest is synced.
     *
     * @throws IOException if the file is missing, is shorter than {@code end}, or is already open as a log
     */
    public static LogFile resume(Path file, long end) throws IOException {
        return resume(file, end, 0);
    }

    /**
     * Like {@link #resume(Path, long)}, with a buffer in which appends collect until a sync.
     *
     * @param bufferBytes from 0, for none, to 2^30. Room for one batch of records is enough.
     * @throws IOException if the file is missing, is shorter than {@code end}, or is already open as a log
     */
    public static LogFile resume(Path file, long end, int bufferBytes) throws IOException {
        refuseIfNoBufferSize(bufferBytes);
        if (end < 0) {
            throw new IllegalArgumentException("a log position cannot be negative: " + end);
        }
        Headroom.forOperation();
        byte[] buffer = new byte[bufferBytes]; // first, so that running out of memory leaves the file as it was
        return around(FileStorage.open(file, end), end, buffer);
    }

    private static LogFile around(Storage storage, long end, byte[] buffer) throws IOException {
        try {
            return new LogFile(storage, end, buffer);
        } catch (Throwable e) {
            try (storage) {
                throw e;
            }
        }
    }

    /**
     * Appends a record, and returns the position of its end once everything below that is written, or is in the buffer.
     * It waits for other appends, in no particular order, but not for the device to sync. It happens-before every
     * append at a later position.
     *
     * @throws IOException if a write fails, which is final, or an earlier append or sync did
     */
    public long append(byte[] record) throws IOException {
        return append(record, 0, record.length);
    }

    /**
     * Appends part of an array as one record, like {@link #append(byte[])}.
     *
     * @throws IOException if it fails, which is final, or an earlier append or sync did
     */
    public long append(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        appendLock.lockExclusive();
        try {
            refuseIfUnusable();
            if (length > buffer.length - buffered) {
                writeBuffer();
            }
            long start = appended;
            if (length > buffer.length) {
                write(start, bytes, offset, length);
            } else {
                System.arraycopy(bytes, offset, buffer, buffered, length);
                buffered += length;
            }
            appended = start + length;
            return start + length;
        } finally {
            appendLock.unlockExclusive();
        }
    }

    /**
     * Makes every finished append durable, and returns the position reached. It waits for another sync, and appends go
     * on meanwhile.
     *
     * @throws IOException if it fails, which is final, or an earlier append or sync did; or if it finds the file no
     *     longer under its name, where recovery would look for it
     */
    public long sync() throws IOException {
        syncLock.lockExclusive();
        try {
            refuseIfUnusable();
            long reached = buffer.length == 0 ? appended : drain();
            try {
                storage.sync();
            } catch (Throwable e) {
                failure = e;
                throw e;
            }
            storage.requireInPlace(false);
            return reached;
        } finally {
            syncLock.unlockExclusive();
        }
    }

    /**
     * Fills the file with zeros up to {@code size} bytes and syncs, so that later syncs need not record its growth.
     * Appends go on meanwhile.
     *
     * @throws IOException if there is no room for the zeros, and the log stays usable; or as {@link #sync} does
     */
    public void preallocate(long size) throws IOException {
        if (size < 0) {
            throw new IllegalArgumentException("a file size cannot be negative: " + size);
        }
        byte[] zeros = new byte[ZEROS_PER_WRITE];
        long reached;
        do {
            appendLock.lockExclusive();
            try {
                refuseIfUnusable();
                long start = Math.max(allocated, appended);
                int length = (int) Math.max(0, Math.min(zeros.length, size - start));
                storage.write(start, zeros, 0, length);
                allocated = start + length;
                reached = allocated;
            } finally {
                appendLock.unlockExclusive();
            }
        } while (reached < size);
        sync();
    }

    /** Returns, without waiting, the end of the last finished append, which happens-before the return. */
    public long position() {
        return appended;
    }

    /**
     * Waits for an append or sync in progress, syncs unless the log has failed, and closes the file. Closing again does
     * nothing.
     *
     * @throws IOException if that sync fails, or the file is no longer under its name. The file is closed all the same.
     */
    @Override
    public void close() throws IOException {
        Headroom.forOperation();
        Cleanup.lockExclusive(syncLock);
        try {
            Cleanup.lockExclusive(appendLock);
            try {
                syncAndRelease();
            } finally {
                appendLock.unlockExclusive();
            }
        } finally {
            syncLock.unlockExclusive();
        }
    }

    private void syncAndRelease() throws IOException {
        if (released) {
            return;
        }
        boolean owesSync = !closed && failure == null;
        closed = true;
        try (storage) {
            if (owesSync) {
                writeBuffer();
                storage.sync();
                storage.requireInPlace(true);
            }
        }
        released = true;
    }

    long openedAt() {
        return openedAt;
    }

    void refuseIfPastTheEnd(long position) {
        long end = appended;
        if (position > end) {
            throw new IllegalArgumentException("position " + position + " is past the end of the log, at " + end);
        }
    }

    /** Returns a position below which everything is in the file. */
    private long drain() throws IOException {
        appendLock.lockExclusive();
        try {
            refuseIfUnusable();
            writeBuffer();
            return appended;
        } finally {
            appendLock.unlockExclusive();
        }
    }

    private void writeBuffer() throws IOException {
        if (buffered > 0) {
            write(appended - buffered, buffer, 0, buffered);
            buffered = 0;
        }
    }

    private void write(long position, byte[] bytes, int offset, int length) throws IOException {
        try {
            storage.write(position, bytes, offset, length);
        } catch (Throwable e) {
            failure = e;
            throw e;
        }
    }

    private static void refuseIfNoBufferSize(int bytes) {
        if (bytes < 0 || bytes > MAX_BUFFER_BYTES) {
            throw new IllegalArgumentException("a buffer must be from 0 to " + MAX_BUFFER_BYTES + " bytes: " + bytes);
        }
    }

    private void refuseIfUnusable() throws IOException {
        if (closed) {
            throw new IllegalStateException("the log file is closed");
        }
        Throwable cause = failure;
        if (cause != null) {
            throw new FinalFailure("an earlier write or sync of the log file failed, and that is final", cause);
        }
    }
}
