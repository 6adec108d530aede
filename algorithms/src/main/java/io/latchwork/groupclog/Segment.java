package io.latchwork.groupclog;

import io.latchwork.internal.FileGuard;
import io.latchwork.internal.LostFileException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One file of up to 32 pages, and what the store knows to be in it: for each page, a <b>count</b> of the xids that have
 * a status. A status never goes back to IN_PROGRESS, even in a torn write, so a file with fewer pages or a lower count has
 * lost something.
 *
 * <p>Reads and writes of different pages run beside each other and beside one check or sync. The monitor guards what is
 * known, and is never held during I/O. Each call takes what is known <b>before</b> it looks at the file, which only
 * grows. The file is open for one call at a time, and never through a channel, which an interrupt would close.
 */
final class Segment {
    static final int PAGES = 32;
    private static final long LOW_BIT_OF_EACH_STATUS = 0x5555_5555_5555_5555L;

    /** Makes an open file durable. */
    interface Syncer {
        void sync(RandomAccessFile file) throws IOException;
    }

    private final Path path;
    private final int pageBytes;
    // The arrays have a count for each page. They are replaced, never changed.
    private int[] known;
    private int[] durable;
    private final boolean[] counted = new boolean[PAGES]; // until then, a page may hold more than is known
    private @Nullable Object identity; // null until the file has been seen
    private @Nullable FileTime checkedAt;
    private long writes;
    private long syncedWrites;

    Segment(Path path, int pageBytes, int[] durable) {
        this.path = path;
        this.pageBytes = pageBytes;
        this.durable = durable;
        known = durable;
    }

    /** Looks at the file when the store opens. Pages beyond those known to be durable are owed a sync. */
    void adopt() throws IOException {
        BasicFileAttributes file = look();
        if (file != null) {
            synchronized (this) {
                checkedAt = file.lastModifiedTime();
                if (pagesIn(file) > known.length) {
                    known = Arrays.copyOf(known, pagesIn(file));
                    writes++;
                }
            }
        }
    }

    synchronized int pages() {
        return known.length;
    }

    synchronized int[] durableCounts() {
        return durable;
    }

    void read(int page, byte[] bytes) throws IOException {
        int[] expected = knownCounts();
        BasicFileAttributes attributes = look();
        if (attributes != null && page < pagesIn(attributes)) {
            try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
                if (readAndCount(file, page, bytes, expected) > (page < expected.length ? expected[page] : 0)) {
                    oweSync(); // an earlier run wrote statuses that it never listed, and so may not have synced
                }
            }
        }
    }

    void write(int page, byte[] bytes) throws IOException {
        look(); // or the write would make the file anew, or fill a gap with zeros
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            // The last byte goes first, so that a write that stops half way still leaves whole pages. Setting the
            // length would do too, but could cut off a page that another thread has just added.
            file.seek((page + 1L) * pageBytes - 1);
            file.write(bytes, pageBytes - 1, 1);
            file.seek((long) page * pageBytes);
            file.write(bytes);
        }
        look();
        int count = countOf(bytes);
        synchronized (this) {
            known = with(known, page, count);
            counted[page] = true;
            writes++;
        }
    }

    /**
     * Returns whether the file may have more statuses in a page than these bytes hold. The answer stays true until they
     * are written, so a caller that has failed to list the lower count is told again.
     */
    boolean mayHaveMoreThan(int page, byte[] bytes) {
        int count = countOf(bytes);
        synchronized (this) {
            return page < known.length && (!counted[page] || count < known[page]);
        }
    }

    /** Counts no more of a page as durable than these bytes hold. */
    void expectNoMoreThan(int page, byte[] bytes) {
        int count = countOf(bytes);
        synchronized (this) {
            if (page < durable.length && count < durable[page]) {
                durable = with(durable, page, count);
            }
        }
    }

    /** Sees that nothing is lost. If the file has changed, by our writes or another's, it is read through and synced. */
    void check(@Nullable Syncer syncer) throws IOException {
        long covered;
        int[] expected;
        boolean owed;
        synchronized (this) {
            covered = writes;
            expected = known;
            owed = syncer != null && writes != syncedWrites;
        }
        BasicFileAttributes attributes = look();
        if (attributes == null || (!owed && attributes.lastModifiedTime().equals(lastCheck()))) {
            return;
        }
        int[] counts = new int[pagesIn(attributes)];
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), syncer == null ? "r" : "rw")) {
            byte[] bytes = new byte[pageBytes];
            for (int page = 0; page < counts.length; page++) {
                counts[page] = readAndCount(file, page, bytes, expected);
            }
            if (syncer != null) {
                syncer.sync(file); // after the reads, so all that they counted is durable
            }
        }
        FileTime modified = attributes.lastModifiedTime();
        synchronized (this) {
            checkedAt = modified;
            syncedWrites = covered;
            durable = counts;
        }
    }

    private synchronized void oweSync() {
        writes++;
    }

    private synchronized int[] knownCounts() {
        return known;
    }

    private synchronized @Nullable FileTime lastCheck() {
        return checkedAt;
    }

    /** Returns the attributes of a file that has every known page, or null if there rightly is no file. */
    private @Nullable BasicFileAttributes look() throws IOException {
        int pages = pages();
        BasicFileAttributes file;
        try {
            file = Files.readAttributes(path, BasicFileAttributes.class);
        } catch (NoSuchFileException e) {
            if (pages == 0) {
                return null;
            }
            throw LostFileException.missing(
                    path, "removed, although the commit log had statuses in it; that is final unless it is put back");
        }
        if (!file.isRegularFile()) {
            throw new FileSystemException(path.toString(), null, "not a regular file");
        }
        long size = file.size();
        if (size < (long) pages * pageBytes) {
            throw LostFileException.changed(
                    path, "shortened to " + size + " bytes, although the commit log had " + pages + " pages in it");
        }
        if (size % pageBytes != 0) {
            throw LostFileException.changed(
                    path, "its " + size + " bytes are not a whole number of pages of " + pageBytes);
        }
        if (size > (long) PAGES * pageBytes) {
            throw LostFileException.changed(
                    path, "its " + size + " bytes are more than a segment's " + PAGES + " pages");
        }
        if (!isTheFileSeenBefore(FileGuard.identityOf(path, file))) {
            throw LostFileException.changed(path, "replaced while the commit log was open");
        }
        return file;
    }

    private synchronized boolean isTheFileSeenBefore(Object found) {
        if (identity == null || known.length == 0) {
            identity = found;
        }
        return identity.equals(found);
    }

    private int readAndCount(RandomAccessFile file, int page, byte[] bytes, int[] expected) throws IOException {
        file.seek((long) page * pageBytes);
        file.readFully(bytes);
        int count = countOf(bytes);
        if (page < expected.length && count < expected[page]) {
            throw LostFileException.changed(
                    path,
                    "overwritten, or replaced by an older copy: page " + page + " has " + count
                            + " statuses, although the commit log had " + expected[page] + " in it");
        }
        learn(page, count);
        return count;
    }

    private synchronized void learn(int page, int count) {
        if (page >= known.length || count > known[page]) {
            known = with(known, page, count);
        }
        counted[page] = true;
    }

    private static int countOf(byte[] page) {
        int count = 0;
        for (ByteBuffer words = ByteBuffer.wrap(page); words.hasRemaining(); ) {
            long word = words.getLong();
            count += Long.bitCount((word | (word >>> 1)) & LOW_BIT_OF_EACH_STATUS);
        }
        return count;
    }

    /** Returns a copy that has this count for a page. */
    static int[] with(int[] counts, int page, int count) {
        int[] copy = Arrays.copyOf(counts, Math.max(counts.length, page + 1));
        copy[page] = count;
        return copy;
    }

    private int pagesIn(BasicFileAttributes file) {
        return (int) (file.size() / pageBytes);
    }
}
