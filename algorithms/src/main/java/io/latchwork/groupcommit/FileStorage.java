package io.latchwork.groupcommit;

import io.latchwork.internal.Directories;
import io.latchwork.internal.FileGuard;
import io.latchwork.internal.LookRation;
import io.latchwork.internal.LostFileException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;

/**
 * A real file, reached only in ways that an interrupt cannot close.
 *
 * <p>A sync looks at the file's name and length as often as {@link LookRation} allows.
 *
 * <p>The length does not show every loss: a write fills the gap in a shortened file with zeros, and an older copy of a
 * preallocated file is as long as the new one. So a look also reads back three <b>witnesses</b>, which are bytes that are
 * not zero: the newest at the last look, one of the first write since, and the newest now. A log never changes such a byte.
 */
final class FileStorage implements Storage {
    private static final String USE = "a log";
    private static final int TAIL_BYTES = 4096;
    private static final long NO_WITNESS = 0; // any other is a position, followed by the eight bits of its byte

    private final Path path;
    private final FileGuard guard;
    private final RandomAccessFile file;
    private final RandomAccessFile reader; // for looks, which must not move the file pointer of a write
    private long filePointer;
    private volatile long size;
    private volatile boolean nextWriteLooks = true;
    private volatile long newestWitness;
    private volatile long firstWitnessSinceLook;

    // Used by one sync at a time.
    private final LookRation looks = new LookRation();
    private boolean lookOwed;
    private long witnessOfLastLook;

    private FileStorage(Path path, FileGuard guard, long size) throws IOException {
        this.path = path;
        this.guard = guard;
        this.size = size;
        RandomAccessFile writer = new RandomAccessFile(path.toFile(), "rw");
        try {
            reader = new RandomAccessFile(path.toFile(), "r");
        } catch (Throwable e) {
            try (writer) {
                throw e;
            }
        }
        file = writer;
    }

    /** Opens a file that exists for this writer alone, cuts it at {@code end}, and makes it and its name durable. */
    static FileStorage open(Path path, long end) throws IOException {
        return open(path, end, false);
    }

    /** Opens a file that was just created, unless another writer has written to it since. */
    static FileStorage openNew(Path path) throws IOException {
        return open(path, 0, true);
    }

    /** Deletes a file that was just created, unless another writer has it open or has written to it. */
    static void deleteIfUnused(Path path) throws IOException {
        FileGuard guard;
        try {
            guard = FileGuard.take(path, path.toRealPath(), USE, true);
        } catch (FileGuard.InUseException e) {
            return;
        } catch (IOException | RuntimeException e) {
            deleteIfEmpty(path); // the descriptors may have run out, and deleting needs none
            return;
        }
        try (guard) {
            deleteIfEmpty(path);
        }
    }

    private static void deleteIfEmpty(Path path) throws IOException {
        if (!Files.isRegularFile(path) || Files.size(path) == 0) {
            Files.deleteIfExists(path);
        }
    }

    private static FileStorage open(Path path, long end, boolean mustBeEmpty) throws IOException {
        Path real = path.toRealPath();
        if (!Files.readAttributes(real, BasicFileAttributes.class).isRegularFile()) {
            throw new FileSystemException(path.toString(), null, "not a regular file");
        }
        FileGuard guard = FileGuard.take(path, real, USE, true);
        FileStorage storage = null;
        try {
            storage = new FileStorage(real, guard, end);
            long found = guard.requireInPlace().size(); // so all have opened the same file
            if (mustBeEmpty && found > 0) {
                throw new FileAlreadyExistsException(path.toString(), null, "another writer has written to it");
            }
            if (end > found) {
                throw new FileSystemException(
                        path.toString(), null, "cannot resume at " + end + ": it has " + found + " bytes");
            }
            storage.findWitnessBefore(end);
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
        if (nextWriteLooks) {
            requireWhole(); // writing would fill the gap in a shortened file with zeros, and so hide it
            nextWriteLooks = false;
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
        noteWitness(position, bytes, offset, length);
    }

    @Override
    public void sync() throws IOException {
        if (isVirtual(Thread.currentThread())) {
            file.getFD().sync(); // the JDK lends other virtual threads a spare carrier meanwhile
        } else {
            guard.force(false); // would hold on to a carrier, but can leave out the file's timestamps
        }
        if (looks.allowsOne()) {
            requireWhole();
            requireWitnesses();
            nextWriteLooks = true;
            lookOwed = true;
        }
    }

    @Override
    public void requireInPlace(boolean lastChance) throws IOException {
        if (lastChance) {
            requireWhole();
            requireWitnesses();
        }
        if (lastChance || lookOwed) {
            guard.requireInPlace();
            lookOwed = false; // so after a failure every sync looks
        }
    }

    @Override
    public void close() throws IOException {
        try (guard;
                reader) {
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

    private void findWitnessBefore(long end) throws IOException {
        byte[] tail = new byte[(int) Math.min(end, TAIL_BYTES)];
        reader.seek(end - tail.length);
        reader.readFully(tail);
        noteWitness(end - tail.length, tail, 0, tail.length);
    }

    private void noteWitness(long position, byte[] bytes, int offset, int length) {
        int last = length - 1;
        while (last >= 0 && bytes[offset + last] == 0) {
            last--;
        }
        if (last >= 0) {
            long witness = ((position + last) << Byte.SIZE) | (bytes[offset + last] & 0xFF);
            newestWitness = witness;
            if (firstWitnessSinceLook == NO_WITNESS) {
                firstWitnessSinceLook = witness;
            }
        }
    }

    private void requireWitnesses() throws IOException {
        long newest = newestWitness; // first, so that a loss before it was written shows in the older ones
        long first = firstWitnessSinceLook;
        firstWitnessSinceLook = NO_WITNESS;
        requireWitness(witnessOfLastLook);
        requireWitness(first);
        requireWitness(newest);
        witnessOfLastLook = newest;
    }

    private void requireWitness(long witness) throws IOException {
        if (witness != NO_WITNESS) {
            long position = witness >>> Byte.SIZE;
            reader.seek(position);
            if (reader.read() != (witness & 0xFF)) {
                throw LostFileException.changed(
                        path, "shortened or overwritten while it was open as a log: byte " + position + " has changed");
            }
        }
    }

    /** Stands for {@code Thread.isVirtual}, which Java 17 lacks. */
    private static boolean isVirtual(Thread thread) {
        return thread.getClass().getName().equals("java.lang.VirtualThread");
    }
}
