package io.latchwork.groupclog;

import io.latchwork.groupclog.HorizonFile.Run;
import io.latchwork.internal.Directories;
import io.latchwork.internal.FileGuard;
import io.latchwork.internal.Headroom;
import io.latchwork.internal.LostFileException;
import io.latchwork.lwlock.LWLock;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's {@code pg_xact}: {@link Segment} files, named by their number in at least four hexadecimal digits, and
 * beside them a {@link HorizonFile}.
 *
 * <p><b>Protocol.</b> A sync checks every segment and syncs those that changed, syncs the directory, and only
 * then lists the durable pages in the horizon file. Opening sees that every listed page is there. A write that takes
 * a status back first lists the lower count, and never overlaps a sync, which counts on pages only growing.
 *
 * <p><b>Invariant.</b> NoSilentLoss: a page that is listed, or was written since the store was opened, is read with at
 * least the statuses that it is known to have had, or not at all. The list never claims what is not durable.
 */
final class DirectoryStore implements PageStore {
    static final String USE = "a commit log";
    private static final int[] NO_PAGES = {};
    // Every segment of a 63-bit xid, in the one way that it is spelled.
    private static final Pattern SEGMENT_NAME = Pattern.compile("[0-9A-F]{4}|[1-9A-F][0-9A-F]{4,9}|[1-7][0-9A-F]{10}");

    private final Path directory;
    private final Path horizonPath;
    private final boolean readOnly;
    private final int pageBytes;
    private final FileGuard guard;
    private final NavigableMap<Long, Segment> segments = new ConcurrentSkipListMap<>();
    private final Segment.Syncer syncer = this::syncSegment;
    private final LWLock syncLock = new LWLock(); // taken before the horizon lock
    private final LWLock horizonLock = new LWLock(); // for every use of the horizon file's contents
    private volatile @Nullable HorizonFile horizonFile; // null if there is none, and none may be made
    private boolean namesUnsynced;
    private boolean syncInDoubt;

    private DirectoryStore(Path name, Path directory, boolean readOnly, int pageBytes) throws IOException {
        this.directory = directory;
        this.pageBytes = pageBytes;
        this.readOnly = readOnly;
        horizonPath = directory.resolve(HorizonFile.NAME);
        guard = FileGuard.take(name, directory, USE, !readOnly);
    }

    /** Only a check has pages of another size than the standard. It must be a multiple of eight. */
    static DirectoryStore open(Path directory, int pageBytes) throws IOException {
        Directories.createDurably(directory.toAbsolutePath());
        return open(directory, !Files.isWritable(directory), pageBytes);
    }

    static DirectoryStore open(Path directory, boolean readOnly, int pageBytes) throws IOException {
        Headroom.forOperation();
        Path real = directory.toRealPath();
        if (!Files.isDirectory(real)) {
            throw new FileSystemException(directory.toString(), null, "not a directory");
        }
        DirectoryStore store = new DirectoryStore(directory, real, readOnly, pageBytes);
        try {
            store.load();
            return store;
        } catch (Throwable e) {
            try (store) {
                throw e;
            }
        }
    }

    private void load() throws IOException {
        HorizonFile saved = Files.notExists(horizonPath) ? null : HorizonFile.open(horizonPath, readOnly);
        horizonFile = saved;
        NavigableMap<Long, int[]> counts = countsOf(saved == null ? List.of() : saved.runs());
        for (long number : segmentFiles()) {
            counts.putIfAbsent(number, NO_PAGES);
        }
        for (Map.Entry<Long, int[]> listed : counts.tailMap(segmentOfHorizon()).entrySet()) {
            Segment segment = segment(listed.getKey(), listed.getValue());
            segment.adopt();
            segments.put(listed.getKey(), segment);
        }
        if (saved == null && !readOnly) {
            Directories.syncNameIfOurs(directory);
            createHorizonFile(0, List.of());
        } else if (saved != null && saved.wasEmpty()) {
            // A crash in the first open leaves it so, but nothing writes a segment before this file has its header.
            if (!counts.isEmpty()) {
                throw LostFileException.changed(horizonPath, "emptied; delete it to take the segments as they are");
            }
            if (!readOnly) {
                saved.write(0, List.of());
                guard.force(true);
            }
        }
    }

    @Override
    public void read(long page, byte[] bytes) throws IOException {
        long number = page / Segment.PAGES;
        Segment segment = segments.get(number);
        (segment != null ? segment : segment(number, NO_PAGES)).read((int) (page % Segment.PAGES), bytes);
    }

    @Override
    public void write(long page, byte[] bytes) throws IOException {
        requireNoOtherWriter();
        Segment segment = segments.computeIfAbsent(page / Segment.PAGES, key -> segment(key, NO_PAGES));
        int pageInSegment = (int) (page % Segment.PAGES);
        if (!segment.mayHaveMoreThan(pageInSegment, bytes)) {
            segment.write(pageInSegment, bytes);
            return;
        }
        syncLock.lockExclusive(); // a commit log never takes a status back, but others may
        try {
            segment.expectNoMoreThan(pageInSegment, bytes);
            listDurablePages();
            segment.write(pageInSegment, bytes);
        } finally {
            syncLock.unlockExclusive();
        }
    }

    @Override
    public void sync() throws IOException {
        syncLock.lockExclusive();
        try {
            syncAndList();
        } finally {
            syncLock.unlockExclusive();
        }
    }

    private void syncAndList() throws IOException {
        guard.requireInPlace();
        LostFileException loss = null;
        for (Segment segment : segments.values()) {
            try {
                segment.check(readOnly ? null : syncer);
            } catch (LostFileException e) {
                loss = loss == null ? e : loss; // the other segments still deserve their sync
            }
        }
        if (namesUnsynced) {
            syncInDoubt = true;
            guard.force(true);
            syncInDoubt = false;
            namesUnsynced = false;
        }
        try {
            checkHorizonFile();
        } catch (LostFileException e) {
            if (loss == null) {
                throw e;
            }
            loss.addSuppressed(e);
        }
        if (loss != null) {
            throw loss;
        }
        if (!readOnly) {
            listDurablePages();
        }
    }

    /** Returns whether the last sync failed in the system call, after which the system may have dropped pages. */
    boolean mayHaveLostWrites() {
        return syncInDoubt;
    }

    /** Brings the horizon file up to date with what the syncs so far have made durable. */
    void listDurablePages() throws IOException {
        horizonLock.lockExclusive();
        try {
            HorizonFile saved = writableHorizonFile();
            List<Run> runs = durableRuns();
            if (!runs.equals(saved.runs())) {
                saved.write(saved.horizon(), runs);
            }
        } finally {
            horizonLock.unlockExclusive();
        }
    }

    @Override
    public long lastPage() {
        for (Map.Entry<Long, Segment> segment : segments.descendingMap().entrySet()) {
            int pages = segment.getValue().pages();
            if (pages > 0) {
                return segment.getKey() * Segment.PAGES + pages - 1;
            }
        }
        return -1;
    }

    @Override
    public long horizon() {
        HorizonFile saved = horizonFile;
        return saved == null ? 0 : saved.horizon();
    }

    @Override
    public void saveHorizon(long xid) throws IOException {
        guard.requireInPlace();
        checkHorizonFile();
        horizonLock.lockExclusive();
        try {
            HorizonFile saved = writableHorizonFile();
            saved.write(xid, saved.runs());
        } finally {
            horizonLock.unlockExclusive();
        }
    }

    @Override
    public void discardBefore(long page) throws IOException {
        requireNoOtherWriter();
        long firstKept = page / Segment.PAGES;
        segments.headMap(firstKept).clear();
        if (firstKept > segmentOfHorizon()) { // then the horizon does not say that they may be missing
            listDurablePages();
        }
        for (long number : segmentFiles().headSet(firstKept)) {
            Files.delete(pathOf(number));
        }
        if (horizon() > 0 && segments.isEmpty()) {
            // With no segment at all, the directory would pass for a new one if its horizon file were emptied.
            new RandomAccessFile(pathOf(firstKept).toFile(), "rw").close();
        }
    }

    @Override
    public boolean isReadOnly() {
        return readOnly;
    }

    @Override
    public void close() throws IOException {
        try (guard) {
            HorizonFile saved = horizonFile;
            if (saved != null) {
                saved.close();
            }
        }
    }

    @Override
    public String toString() {
        return directory.toString();
    }

    private void syncSegment(RandomAccessFile file) throws IOException {
        namesUnsynced = true;
        syncInDoubt = true;
        file.getFD().sync();
        syncInDoubt = false;
    }

    private HorizonFile writableHorizonFile() throws IOException {
        if (readOnly) {
            throw new FileSystemException(directory.toString(), null, "opened only to be read");
        }
        return Objects.requireNonNull(horizonFile);
    }

    private void requireNoOtherWriter() throws IOException {
        guard.requireInPlace();
        try {
            writableHorizonFile().requireInPlace();
        } catch (LostFileException e) {
            if (!e.isMissing()) { // another writer would have made one
                throw e;
            }
        }
    }

    /** Throws if the horizon file was removed or damaged, but first writes it again, since all of it is in memory. */
    private void checkHorizonFile() throws IOException {
        horizonLock.lockExclusive();
        try {
            HorizonFile saved = horizonFile;
            if (saved == null) {
                return;
            }
            try {
                saved.requireInPlace();
            } catch (LostFileException e) {
                if (e.isMissing() && !readOnly) {
                    createHorizonFile(saved.horizon(), durableRuns());
                    saved.close();
                }
                throw e;
            }
            if (!readOnly && !saved.isIntact()) {
                saved.rewrite(saved.horizon(), durableRuns());
                throw LostFileException.changed(horizonPath, "overwritten while it was open as " + USE);
            }
        } finally {
            horizonLock.unlockExclusive();
        }
    }

    private void createHorizonFile(long horizon, List<Run> runs) throws IOException {
        Files.createFile(horizonPath);
        HorizonFile created = null;
        try {
            created = HorizonFile.open(horizonPath, false);
            created.write(horizon, runs);
            guard.force(true);
            horizonFile = created;
        } catch (FileGuard.InUseException e) {
            throw e; // so the file is another's now
        } catch (Throwable e) {
            HorizonFile toClose = created;
            try (toClose) {
                Files.deleteIfExists(horizonPath);
            } catch (IOException alsoFailed) {
                e.addSuppressed(alsoFailed);
            }
            throw e;
        }
    }

    private List<Run> durableRuns() {
        List<Run> runs = new ArrayList<>();
        for (Map.Entry<Long, Segment> segment : segments.entrySet()) {
            long page = segment.getKey() * Segment.PAGES;
            for (int count : segment.getValue().durableCounts()) {
                Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
                if (last != null && last.count() == count && last.firstPage() + last.pages() == page) {
                    runs.set(runs.size() - 1, new Run(last.firstPage(), last.pages() + 1, count));
                } else {
                    runs.add(new Run(page, 1, count));
                }
                page++;
            }
        }
        return runs;
    }

    /** Returns the counts of the pages in each segment. */
    private static NavigableMap<Long, int[]> countsOf(List<Run> runs) {
        NavigableMap<Long, int[]> counts = new TreeMap<>();
        for (Run run : runs) {
            for (long page = run.firstPage(); page < run.firstPage() + run.pages(); page++) {
                int[] earlier = counts.getOrDefault(page / Segment.PAGES, NO_PAGES);
                counts.put(page / Segment.PAGES, Segment.with(earlier, (int) (page % Segment.PAGES), run.count()));
            }
        }
        return counts;
    }

    private long segmentOfHorizon() {
        return horizon() / ((long) Segment.PAGES * pageBytes * Page.XIDS_PER_BYTE);
    }

    private Segment segment(long number, int[] durable) {
        return new Segment(pathOf(number), pageBytes, durable);
    }

    private Path pathOf(long segment) {
        return directory.resolve(String.format(Locale.ROOT, "%04X", segment));
    }

    private NavigableSet<Long> segmentFiles() throws IOException {
        NavigableSet<Long> numbers = new TreeSet<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
            for (Path file : files) {
                String name = String.valueOf(file.getFileName());
                if (SEGMENT_NAME.matcher(name).matches()) {
                    numbers.add(Long.parseLong(name, 16));
                }
            }
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return numbers;
    }
}
