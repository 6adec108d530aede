package io.latchwork.internal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a file or a directory to one writer, or to any number of readers, and knows whether its name still leads to it.
 *
 * <p>A lock of the operating system is not enough: POSIX drops it when the process closes any descriptor of the file, as
 * a backup does, and a directory cannot have one. So there are three guards, each on the file's identity and not its name.
 *
 * <p><b>Protocol.</b> Claim the file in a system property, which all class loaders share, before anything opens it (G1).
 * Open it, and refuse if another process has a live {@linkplain WriterMarks mark} on it (G2). A writer adds its own mark
 * and looks again (G3); if it now finds another, it withdraws, pauses and goes back to G2. Last, since using the marks
 * would drop it, take the system's lock on a file (G4). That is for processes that cannot see the marks or their owners.
 *
 * <p><b>Invariant.</b> OneWriter: of two that pass G3, the later one to add its mark would have found the other's.
 */
public final class FileGuard implements Closeable {
    /** Says that somebody else has the file. */
    public static final class InUseException extends FileSystemException {
        private static final long serialVersionUID = 1;

        private InUseException(Path path, String reason) {
            super(path.toString(), null, reason);
        }
    }

    private static final String PROPERTY_PREFIX = "io.latchwork.open.";
    // Bytes that no file reaches, since on Windows a lock also shuts out this process's other descriptors.
    private static final long FIRST_LOCKED_BYTE = 1L << 62;
    private static final int MOST_COLLISIONS = 20;
    private static final int LONGEST_PAUSE_NANOS = 20_000_000;

    private final Path givenPath;
    private final Path path;
    private final String use;
    private final boolean writer;
    private final Object identity;
    private final WriterMarks marks;
    private final Properties claims = System.getProperties();
    private final String claim;
    private boolean claimed;
    private @Nullable AsynchronousFileChannel channel; // null for a directory on a system that cannot open one

    private FileGuard(Path givenPath, Path path, String use, boolean writer) throws IOException {
        this.givenPath = givenPath.toAbsolutePath();
        this.path = path;
        this.use = use;
        this.writer = writer;
        identity = identityOf(path);
        marks = new WriterMarks(path, identity);
        claim = claimPrefix()
                + (writer ? "writer" : "reader." + ThreadLocalRandom.current().nextLong());
    }

    /**
     * Guards a file or directory that exists, until the guard is closed.
     *
     * @param givenPath the name by which the user will open it again, which may lead through links
     * @param path its real path
     * @param use what it is opened as, for messages
     * @throws InUseException if it has a writer, or if this is a writer and it has a reader
     */
    public static FileGuard take(Path givenPath, Path path, String use, boolean writer) throws IOException {
        FileGuard guard = new FileGuard(givenPath, path, use, writer);
        try {
            guard.claimInThisProcess();
            guard.shutOutOtherProcesses();
            return guard;
        } catch (Throwable e) {
            try (guard) {
                throw e;
            }
        }
    }

    /** Returns what a file is known by under all of its names. */
    public static Object identityOf(Path path) throws IOException {
        return identityOf(path, Files.readAttributes(path, BasicFileAttributes.class));
    }

    /** Like {@link #identityOf(Path)}, from attributes that have been read already. */
    public static Object identityOf(Path path, BasicFileAttributes attributes) {
        return Objects.requireNonNullElse(attributes.fileKey(), path);
    }

    /** Returns the {@linkplain #identityOf(Path) identity} of the guarded file. */
    public Object identity() {
        return identity;
    }

    /**
     * Returns the attributes of the guarded file. Holding it open keeps the system from giving its identity to another.
     *
     * @throws LostFileException if its given or its real path leads nowhere, or to another file
     */
    public BasicFileAttributes requireInPlace() throws IOException {
        if (!givenPath.equals(path)) {
            requireAt(givenPath);
        }
        return requireAt(path);
    }

    private BasicFileAttributes requireAt(Path name) throws IOException {
        BasicFileAttributes attributes;
        try {
            attributes = Files.readAttributes(name, BasicFileAttributes.class);
        } catch (NoSuchFileException e) {
            throw LostFileException.missing(name, "removed or renamed while it was open as " + use);
        }
        if (!identity.equals(identityOf(path, attributes))) {
            throw LostFileException.changed(name, "replaced while it was open as " + use);
        }
        return attributes;
    }

    /** Makes a file's bytes, or a directory's names, durable. It needs no new descriptor, and no interrupt stops it. */
    public void force(boolean timestampsToo) throws IOException {
        if (channel != null) {
            channel.force(timestampsToo);
        }
    }

    /** Lets go. If that throws it may be called again. */
    @Override
    public void close() throws IOException {
        try {
            marks.withdraw();
        } finally {
            try {
                if (channel != null) {
                    channel.close();
                }
            } finally {
                releaseClaim();
            }
        }
    }

    private String claimPrefix() {
        return PROPERTY_PREFIX + identity + ".";
    }

    private void claimInThisProcess() throws IOException {
        String rivals = claimPrefix() + (writer ? "" : "writer");
        synchronized (claims) { // G1
            for (String name : claims.stringPropertyNames()) {
                if (name.startsWith(rivals)) {
                    throw inUse("this process");
                }
            }
            claimed = true;
            claims.setProperty(claim, path.toString());
        }
    }

    @SuppressWarnings("ReferenceEquality") // a copy is equal
    private void releaseClaim() {
        if (claimed) {
            Properties current = System.getProperties(); // may be a copy by now, with the claim in it
            claims.remove(claim);
            if (current != claims) {
                current.remove(claim);
            }
            claimed = false;
        }
    }

    private void shutOutOtherProcesses() throws IOException {
        if (Files.isDirectory(path)) {
            channel = Directories.open(path);
            passTheMarks();
            if (writer) {
                marks.stale().forEach(marks::remove);
            }
            return;
        }
        AsynchronousFileChannel file =
                AsynchronousFileChannel.open(path, writer ? StandardOpenOption.WRITE : StandardOpenOption.READ);
        channel = file;
        passTheMarks();
        List<String> stale = writer ? marks.stale() : List.of();
        FileLock lock = lock(file);
        if (!stale.isEmpty()) {
            // Only the lock shows that they are not those of a writer in another container, and removing them drops it.
            lock.release();
            stale.forEach(marks::remove);
            lock(file);
        }
    }

    private void passTheMarks() throws IOException {
        for (int collisions = 0; ; collisions++) {
            OptionalLong other = marks.otherWriter(); // G2
            if (other.isPresent()) {
                throw inUse("another process, with id " + other.getAsLong());
            }
            if (!writer) {
                return;
            }
            marks.add();
            if (marks.otherWriter().isEmpty()) { // G3
                return;
            }
            marks.withdraw();
            if (collisions == MOST_COLLISIONS) {
                throw inUse("another process");
            }
            Parker.system().parkNanos(this, ThreadLocalRandom.current().nextInt(LONGEST_PAUSE_NANOS));
        }
    }

    private FileLock lock(AsynchronousFileChannel file) throws IOException {
        FileLock lock;
        try {
            // Java refuses locks that overlap within a process, even shared ones, so each reader has a byte of its own.
            lock = writer // G4
                    ? file.tryLock(FIRST_LOCKED_BYTE, Long.MAX_VALUE - FIRST_LOCKED_BYTE, false)
                    : file.tryLock(ThreadLocalRandom.current().nextLong(FIRST_LOCKED_BYTE, Long.MAX_VALUE), 1, true);
        } catch (OverlappingFileLockException e) {
            throw inUse("this process");
        }
        if (lock == null) {
            throw inUse("another process");
        }
        return lock;
    }

    private InUseException inUse(String where) {
        return new InUseException(path, "already open as " + use + " in " + where);
    }
}
