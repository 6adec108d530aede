package io.latchwork.groupclog;

import io.latchwork.internal.Directories;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.zip.CRC32C;

/**
 * The one file that a commit log adds to PostgreSQL's. It holds the truncation horizon, and a lock on it keeps the
 * directory to one user.
 *
 * <p>Its 20 big-endian bytes are "LWCL", the version (4 bytes), the horizon (8) and a CRC-32C of those (4). They are
 * overwritten in place, which keeps the lock and, being within one sector, cannot tear. An empty file is a new one.
 */
final class HorizonFile implements Closeable {
    static final String NAME = "latchwork.horizon";
    private static final int MAGIC = 0x4c57434c;
    private static final int VERSION = 1;
    private static final int CHECKED_BYTES = 16;
    private static final int BYTES = CHECKED_BYTES + Integer.BYTES;

    // On POSIX, closing any descriptor of a file drops the process's lock on it, so a second open must not get that
    // far. Holding the file here also keeps the system from reusing its identity.
    private static final ConcurrentMap<Object, RandomAccessFile> OPEN = new ConcurrentHashMap<>();

    private final Path path;
    private final Object identity;
    private final RandomAccessFile file;

    private HorizonFile(Path path, Object identity, RandomAccessFile file) {
        this.path = path;
        this.identity = identity;
        this.file = file;
    }

    /** Opens and locks the file. One that is only read shuts out writers, but not readers in other processes. */
    static HorizonFile open(Path directory, boolean readOnly) throws IOException {
        HorizonFile opened = claim(directory, readOnly);
        try {
            if (opened.file.getChannel().tryLock(0, Long.MAX_VALUE, readOnly) == null) {
                throw new FileSystemException(
                        directory.toString(), null, "already open as a commit log in another process");
            }
            if (!readOnly && opened.file.length() == 0) {
                opened.write(0);
                Directories.sync(directory);
            }
            return opened;
        } catch (Throwable e) {
            try (opened) {
                throw e;
            }
        }
    }

    private static synchronized HorizonFile claim(Path directory, boolean readOnly) throws IOException {
        Path path = directory.resolve(NAME);
        if (!Files.exists(path)) {
            new RandomAccessFile(path.toFile(), "rw").close();
        }
        Object key = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
        Object identity = Objects.requireNonNullElse(key, path);
        if (OPEN.containsKey(identity)) {
            throw new FileSystemException(directory.toString(), null, "already open as a commit log in this process");
        }
        RandomAccessFile file = new RandomAccessFile(path.toFile(), readOnly ? "r" : "rw");
        OPEN.put(identity, file);
        return new HorizonFile(path, identity, file);
    }

    long read() throws IOException {
        long length = file.length();
        if (length == 0) {
            return 0;
        }
        ByteBuffer bytes = ByteBuffer.allocate(BYTES);
        file.seek(0);
        file.readFully(bytes.array(), 0, (int) Math.min(length, BYTES));
        boolean ours = bytes.getInt() == MAGIC;
        int version = bytes.getInt();
        if (ours && length >= 2 * Integer.BYTES && version != VERSION) {
            throw new FileSystemException(
                    path.toString(), null, "format version " + version + " is unknown: this library reads " + VERSION);
        }
        long horizon = bytes.getLong();
        if (!ours || length != BYTES || bytes.getInt() != checksum(bytes)) {
            throw new FileSystemException(path.toString(), null, "damaged: its mark, length or checksum is wrong");
        }
        return horizon;
    }

    void write(long horizon) throws IOException {
        ByteBuffer bytes =
                ByteBuffer.allocate(BYTES).putInt(MAGIC).putInt(VERSION).putLong(horizon);
        bytes.putInt(checksum(bytes));
        file.seek(0);
        file.write(bytes.array());
        file.getFD().sync();
    }

    @Override
    public void close() throws IOException {
        try {
            file.close();
        } finally {
            OPEN.remove(identity, file);
        }
    }

    @SuppressWarnings("ByteBufferBackingArray") // it comes from allocate
    private static int checksum(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.array(), 0, CHECKED_BYTES);
        return (int) crc.getValue();
    }
}
