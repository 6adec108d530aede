package io.latchwork.transactions;

import io.latchwork.groupclog.CommitLog;
import io.latchwork.internal.Directories;
import io.latchwork.transactions.DurableTransactions.Redo;
import io.latchwork.wal.WriteAheadLog;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;

/**
 * The log, the commit log and the control files of one directory: how they are made, recovered and closed. The log's own
 * lock keeps other writers out.
 *
 * <p><b>Protocol.</b> A new directory gets its two logs first and its control files last, so a crash leaves one that is
 * whole or has no commit yet. Recovery sets the status of every commit in the log, and hands on those that the user's
 * data lacks. Any other xid of an earlier run counts as aborted.
 *
 * <p><b>Invariants.</b> ExactlyOnce: the user's saved data and the records handed on make up every durable commit, each
 * once. LogFirst: no status reaches the disk ahead of its record. LossIsReported: a part that is missing, or saved data
 * or a commit log that does not meet the log, is an exception and never an empty directory.
 */
final class DataDirectory {
    static final String LOG = "wal";
    static final String STATUSES = "pg_xact";

    /** Without this file a commit log takes its segments as they are, and cannot tell that one has lost statuses. */
    private static final String LIST_OF_PAGES = "latchwork.horizon";

    final WriteAheadLog log;
    final CommitLog statuses;
    final Controls control;
    final long firstXid;
    final int mostRecordBytes;
    private final Closeable abandonStatuses;
    private volatile boolean closed;

    private DataDirectory(WriteAheadLog log, CommitLog statuses, Controls control, long firstXid, int mostRecordBytes) {
        this.log = log;
        this.statuses = statuses;
        this.control = control;
        this.firstXid = firstXid;
        this.mostRecordBytes = mostRecordBytes;
        abandonStatuses = statuses::abandon;
    }

    static DataDirectory open(DurableTransactions.Builder<?> options, Path path, long savedUpTo, Redo redo)
            throws IOException {
        Path controlPath = Controls.outerPath(path);
        if (!Files.notExists(controlPath) && Files.isDirectory(path)) {
            ControlFile.read(controlPath); // a later format is refused before anything is touched
            requireFiles(path.resolve(LOG));
            requireFiles(path.resolve(STATUSES));
            requirePresent(Controls.innerPath(path));
            requirePresent(path.resolve(STATUSES).resolve(LIST_OF_PAGES));
        } else if (savedUpTo > 0) {
            throw missing(controlPath);
        }
        WriteAheadLog log = options.log.open(path.resolve(LOG));
        CommitLog statuses = null;
        Controls control = null;
        try {
            CommitLog.Builder cache = CommitLog.builder().buffers(options.commitLogBuffers);
            statuses = options.statusOpener.open(cache.logFlush(log::awaitDurable), path.resolve(STATUSES));
            if (Files.notExists(controlPath)) {
                create(options, path, log, statuses);
            }
            Directories.sync(path);
            ControlFile.Contents found = Controls.read(path);
            requireDataToMeetLog(path, log, savedUpTo);
            requireStatusesToMeetLog(path, log, statuses, found.statusesUpTo());
            recover(log, statuses, savedUpTo, redo);
            long firstXid = Math.max(found.xidLimit(), statuses.firstUnusedXid());
            control = new Controls(path, found.statusesUpTo(), options.xidsAtOnce);
            control.reserve(firstXid);
            return new DataDirectory(log, statuses, control, firstXid, options.mostRecordBytes);
        } catch (Throwable e) {
            Controls opened = control;
            Closeable abandoned = statuses == null ? null : statuses::abandon; // the next recovery starts over
            try (log;
                    abandoned;
                    opened) {
                throw e;
            }
        }
    }

    static IllegalStateException closed() {
        return new IllegalStateException("the directory of these transactions is closed");
    }

    /** Returns whether closing has begun. */
    boolean isClosed() {
        return closed;
    }

    /**
     * Syncs and closes them, whatever fails. One thread may call it at a time, and may repeat it.
     *
     * @param unusedXid no xid from this one on has been assigned, or ever will be
     */
    void closeAllButTheLog(long unusedXid) throws IOException {
        boolean first = !closed;
        closed = true;
        try (control;
                abandonStatuses) { // if their close fails and leaves them open; the log has what they lack
            if (first) {
                statuses.close();
                control.requireInPlace();
                control.releaseFrom(unusedXid);
            }
        }
    }

    private static void create(DurableTransactions.Builder<?> options, Path path, WriteAheadLog log, CommitLog statuses)
            throws IOException {
        if (log.end() > 0) {
            throw missing(Controls.outerPath(path));
        }
        if (options.lastXidTakenOver < 0 && statuses.firstUnusedXid() > 0) {
            throw new FileSystemException(
                    path.toString(),
                    null,
                    "has a commit log, but neither a log nor " + ControlFile.NAME
                            + ". Restore them, or use takingOver if its parts were wired by hand");
        }
        Path real = path.toRealPath();
        Directories.sync(Objects.requireNonNullElse(real.getParent(), real));
        Controls.create(path, Math.max(0, options.lastXidTakenOver) + 1);
    }

    private static void recover(WriteAheadLog log, CommitLog statuses, long savedUpTo, Redo redo) throws IOException {
        log.replay(log.start(), (end, bytes) -> {
            LoggedRecord record = LoggedRecord.decode(end, bytes);
            statuses.recoverCommit(record.xid, record.subxids);
            if (end > savedUpTo) {
                redo.apply(record.xid, record.userBytes());
            }
        });
    }

    private static void requireDataToMeetLog(Path path, WriteAheadLog log, long savedUpTo) throws IOException {
        String data = "the data is saved up to position " + savedUpTo + ", but the log in " + path;
        if (savedUpTo < log.start()) {
            throw new IOException(data + " starts at " + log.start() + ": what the last checkpoint saved is missing");
        }
        if (savedUpTo > log.end()) {
            throw new IOException(data + " ends at " + log.end() + ": it is an older copy, or another log");
        }
        try {
            log.cursor(savedUpTo).close();
        } catch (IllegalArgumentException e) {
            throw new IOException(data + " has no record that ends there", e);
        }
    }

    private static void requireStatusesToMeetLog(Path path, WriteAheadLog log, CommitLog statuses, long statusesUpTo)
            throws IOException {
        if (statusesUpTo < log.start()) {
            throw new FileSystemException(
                    path.resolve(STATUSES).toString(),
                    null,
                    "an older copy: it has the commits up to position " + statusesUpTo + ", but the log starts at "
                            + log.start());
        }
        if (log.start() > 0 && statuses.firstUnusedXid() == 0) { // all its files were emptied, so it passes for new
            throw missing(path.resolve(STATUSES));
        }
    }

    private static void requirePresent(Path path) throws IOException {
        if (Files.notExists(path)) {
            throw missing(path);
        }
    }

    private static void requireFiles(Path directory) throws IOException {
        requirePresent(directory);
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
            if (!files.iterator().hasNext()) {
                throw missing(directory);
            }
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
    }

    private static IOException missing(Path path) {
        return new NoSuchFileException(path.toString(), null, "missing or emptied, although the directory was in use");
    }
}
