package io.latchwork.groupcommit;

import io.latchwork.internal.Directories;
import io.latchwork.internal.FileGuard;
import io.latchwork.internal.LostFileException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;

/** A real file, reached only in ways that an interrupt cannot close. */
final class FileStorage implements Storage {
    private final Path path;
    private final FileGuard guard;
    private final RandomAccessFile file;
    private long filePointer;
    private volatile long size;
    private volatile boolean syncedSinceLastWrite = true;

    private FileStorage(Path path, FileGuard guard, long size) throws IOException {
        this.path = path;
        this.guard = guard;
        this.size = size;
        file = new RandomAccessFile(path.toFile(), "rw");
    }

    /** Opens a file that exists for this writer alone, cuts it at {@code end}, and makes it and its name durable. */
    static FileStorage open(Path path, long end) throws IOException {
        Path real = path.toRealPath();
        if (!Files.readAttributes(real, BasicFileAttributes.class).isRegularFile()) {
            throw new FileSystemException(path.toString(), null, "not a regular file");
        }
        FileGuard guard = FileGuard.take(real, "a log", true);
        FileStorage storage = null;
        try {
            storage = new FileStorage(real, guard, end);
            long found = guard.requireInPlace().size(); // so both have opened the same file
            if (end > found) {
                throw new FileSystemException(
                        path.toString(), null, "cannot resume at " + end + ": it has " + found + " bytes");
            }
            storage.file.setLength(end);
            guard.force(true);
            Directories.sync(Objects.requireNonNull(real.getParent()));
            return storage;
        } catch (Throwable e) {
            FileStorage toClose = storage;
            try (guard;
                    toClose) {
                throw e;
            }
        }
    }

    @Override
    public void write(long position, byte[] bytes, int offset, int length) throws IOException {
        if (syncedSinceLastWrite) {
            // Writing would fill the gap in a shortened file with zeros, and so hide it. Once a batch is cheap enough.
            requireWhole();
            syncedSinceLastWrite = false;
        }
        if (position != filePointer) {
            file.seek(position);
        }
        filePointer = -1; // unknown if the write throws
        file.write(bytes, offset, length);
        filePointer = position + length;
        if (length > 0 && filePointer > size) {
            size = filePointer;
        }
    }

    @Override
    public void sync() throws IOException {
        if (isVirtual(Thread.currentThread())) {
            file.getFD().sync(); // the JDK lends other virtual threads a spare carrier meanwhile
        } else {
            guard.force(false); // would hold on to a carrier, but can leave out the file's timestamps
        }
        requireWhole();
        syncedSinceLastWrite = true;
    }

    @Override
    public void requireInPlace() throws IOException {
        guard.requireInPlace();
    }

    @Override
    public void close() throws IOException {
        try (guard) {
            file.close();
        }
    }

    private void requireWhole() throws IOException {
        long written = size; // first, because a write may be going on
        long found = file.length();
        if (found < written) {
            throw LostFileException.changed(
                    path, "shortened from " + written + " to " + found + " bytes while it was open as a log");
        }
    }

    /** Stands for {@code Thread.isVirtual}, which Java 17 lacks. */
    private static boolean isVirtual(Thread thread) {
        return thread.getClass().getName().equals("java.lang.VirtualThread");
    }
}
