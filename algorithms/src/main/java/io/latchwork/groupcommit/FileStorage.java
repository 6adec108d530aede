package io.latchwork.groupcommit;

import io.latchwork.internal.Directories;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A real file, reached only in ways that an interrupt cannot close. {@code RandomAccessFile} writes. The asynchronous
 * channel is there for {@code force}, which runs on the caller's thread and, unlike {@code FileDescriptor.sync}, can
 * leave out the file's timestamps.
 */
final class FileStorage implements Storage {
    // On POSIX, closing any descriptor of a file drops the process's lock on it, so a second open must not get that
    // far.
    private static final Set<Object> OPEN_FILES = ConcurrentHashMap.newKeySet();

    private final Object identity;
    private final RandomAccessFile file;
    private final AsynchronousFileChannel channel;
    private long filePointer;

    private FileStorage(Object identity, RandomAccessFile file, AsynchronousFileChannel channel) {
        this.identity = identity;
        this.file = file;
        this.channel = channel;
    }

    /** Opens a file that exists for this writer alone, cuts it at {@code end}, and makes it and its name durable. */
    static FileStorage open(Path path, long end) throws IOException {
        Path real = path.toRealPath();
        BasicFileAttributes attributes = Files.readAttributes(real, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            throw new FileSystemException(path.toString(), null, "not a regular file");
        }
        Object identity = Objects.requireNonNullElse(attributes.fileKey(), real);
        if (!OPEN_FILES.add(identity)) {
            throw new FileSystemException(path.toString(), null, "already open as a log in this process");
        }
        List<Closeable> opened = new ArrayList<>();
        try {
            AsynchronousFileChannel channel = AsynchronousFileChannel.open(real, StandardOpenOption.WRITE);
            opened.add(channel);
            // A byte that no log reaches, since on Windows a lock also shuts out this process's other descriptor.
            if (channel.tryLock(Long.MAX_VALUE - 1, 1, false) == null) {
                throw new FileSystemException(path.toString(), null, "already open as a log in another process");
            }
            if (end > channel.size()) {
                throw new FileSystemException(
                        path.toString(), null, "cannot resume at " + end + ": it has " + channel.size() + " bytes");
            }
            RandomAccessFile file = new RandomAccessFile(real.toFile(), "rw");
            opened.add(file);
            file.setLength(end);
            channel.force(true);
            Directories.sync(Objects.requireNonNull(real.getParent()));
            return new FileStorage(identity, file, channel);
        } catch (Throwable e) {
            for (Closeable descriptor : opened) {
                try {
                    descriptor.close();
                } catch (IOException alsoFailed) {
                    e.addSuppressed(alsoFailed);
                }
            }
            OPEN_FILES.remove(identity);
            throw e;
        }
    }

    @Override
    public void write(long position, byte[] bytes, int offset, int length) throws IOException {
        if (position != filePointer) {
            file.seek(position);
        }
        filePointer = -1; // unknown if the write throws
        file.write(bytes, offset, length);
        filePointer = position + length;
    }

    @Override
    public void sync() throws IOException {
        channel.force(false);
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            file.close();
        } finally {
            OPEN_FILES.remove(identity);
        }
    }
}
