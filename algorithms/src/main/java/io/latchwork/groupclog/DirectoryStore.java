package io.latchwork.groupclog;

import io.latchwork.internal.Directories;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's {@code pg_xact}: segment files of up to 32 pages, named by their number in at least four hexadecimal
 * digits. A file is open only for one read, write or sync, and never through a channel, which an interrupt would close.
 */
final class DirectoryStore implements PageStore {
    private static final int PAGE_BYTES = Page.STANDARD_BYTES;
    private static final int PAGES_PER_SEGMENT = 32;
    // Every segment of a 63-bit xid, in the one way that it is spelled.
    private static final Pattern SEGMENT_NAME = Pattern.compile("[0-9A-F]{4}|[1-9A-F][0-9A-F]{4,9}|[1-7][0-9A-F]{10}");

    private final Path directory;
    private final boolean readOnly;
    private final @Nullable HorizonFile horizonFile; // null if there is none, and none can be made
    private final Set<Long> unsynced = ConcurrentHashMap.newKeySet();

    private DirectoryStore(Path directory) throws IOException {
        this.directory = directory;
        readOnly = !Files.isWritable(directory);
        for (long segment : segments()) {
            pagesIn(segment);
        }
        horizonFile = readOnly && !Files.exists(directory.resolve(HorizonFile.NAME))
                ? null
                : HorizonFile.open(directory, readOnly);
    }

    static DirectoryStore open(Path directory) throws IOException {
        if (Files.exists(directory) && !Files.isDirectory(directory)) {
            throw new FileSystemException(directory.toString(), null, "not a directory");
        }
        createDurably(directory.toAbsolutePath());
        return new DirectoryStore(directory.toRealPath());
    }

    private static void createDurably(Path directory) throws IOException {
        Path parent = directory.getParent();
        if (parent != null && !Files.exists(directory)) {
            createDurably(parent);
            Files.createDirectories(directory);
            Directories.sync(parent);
        }
    }

    @Override
    public void read(long page, byte[] bytes) throws IOException {
        long segment = page / PAGES_PER_SEGMENT;
        // Not "exists": a file that cannot be looked at must be an error, and not a page of zeros.
        if (!Files.notExists(pathOf(segment)) && page % PAGES_PER_SEGMENT < pagesIn(segment)) {
            try (RandomAccessFile file = new RandomAccessFile(pathOf(segment).toFile(), "r")) {
                file.seek(page % PAGES_PER_SEGMENT * PAGE_BYTES);
                file.readFully(bytes);
            }
        }
    }

    @Override
    public void write(long page, byte[] bytes) throws IOException {
        long segment = page / PAGES_PER_SEGMENT;
        long offset = page % PAGES_PER_SEGMENT * PAGE_BYTES;
        try (RandomAccessFile file = new RandomAccessFile(pathOf(segment).toFile(), "rw")) {
            // The last byte goes first, so that a write that stops half way still leaves whole pages. Setting the
            // length would do too, but could cut off a page that another thread has just added.
            file.seek(offset + PAGE_BYTES - 1);
            file.write(bytes, PAGE_BYTES - 1, 1);
            file.seek(offset);
            file.write(bytes);
        }
        unsynced.add(segment);
    }

    @Override
    public void sync() throws IOException {
        List<Long> written = List.copyOf(unsynced);
        for (long segment : written) {
            unsynced.remove(segment); // first, so that a write during the sync adds it again
            if (Files.notExists(pathOf(segment))) {
                throw new FileSystemException(pathOf(segment).toString(), null, "removed while the log was open");
            }
            try (RandomAccessFile file = new RandomAccessFile(pathOf(segment).toFile(), "rw")) {
                file.getFD().sync();
            }
        }
        if (!written.isEmpty()) {
            Directories.sync(directory);
        }
    }

    @Override
    public long lastPage() throws IOException {
        for (long segment : segments().descendingSet()) {
            long pages = pagesIn(segment);
            if (pages > 0) {
                return segment * PAGES_PER_SEGMENT + pages - 1;
            }
        }
        return -1;
    }

    @Override
    public long horizon() throws IOException {
        return horizonFile == null ? 0 : horizonFile.read();
    }

    @Override
    public void saveHorizon(long xid) throws IOException {
        Objects.requireNonNull(horizonFile, "the directory is read-only").write(xid);
    }

    @Override
    public void discardBefore(long page) throws IOException {
        for (long segment : segments().headSet(page / PAGES_PER_SEGMENT)) {
            unsynced.remove(segment);
            Files.delete(pathOf(segment));
        }
    }

    @Override
    public boolean isReadOnly() {
        return readOnly;
    }

    @Override
    public void close() throws IOException {
        if (horizonFile != null) {
            horizonFile.close();
        }
    }

    @Override
    public String toString() {
        return directory.toString();
    }

    private Path pathOf(long segment) {
        return directory.resolve(String.format(Locale.ROOT, "%04X", segment));
    }

    private NavigableSet<Long> segments() throws IOException {
        NavigableSet<Long> segments = new TreeSet<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
            for (Path file : files) {
                String name = String.valueOf(file.getFileName());
                if (SEGMENT_NAME.matcher(name).matches()) {
                    segments.add(Long.parseLong(name, 16));
                }
            }
        }
        return segments;
    }

    private long pagesIn(long segment) throws IOException {
        Path file = pathOf(segment);
        long size = Files.size(file);
        String fault;
        if (!Files.isRegularFile(file)) {
            fault = "not a regular file";
        } else if (size % PAGE_BYTES != 0) {
            fault = "its " + size + " bytes are not a whole number of pages of " + PAGE_BYTES;
        } else if (size > (long) PAGES_PER_SEGMENT * PAGE_BYTES) {
            fault = "its " + size + " bytes are more than a segment's " + PAGES_PER_SEGMENT + " pages";
        } else {
            return size / PAGE_BYTES;
        }
        throw new FileSystemException(file.toString(), null, fault);
    }
}
