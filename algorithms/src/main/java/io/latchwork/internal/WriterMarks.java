package io.latchwork.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The extended attributes by which a process says that it writes a file or a directory. They do the job of PostgreSQL's
 * {@code postmaster.pid}, but belong to the file itself, so they are found under each of its names and leave nothing to
 * delete.
 *
 * <p>A mark has no value, and is named {@code latchwork.1.PID.START.FILE}: the version of this format, the process id,
 * the time when the process started, and a hash of the file's identity. It is <b>live</b> while that process has that
 * file open. Any other mark was left by a crash or came along with a copy, and means nothing.
 *
 * <p>Every call opens and closes the file, so on POSIX it drops this process's locks on it.
 */
final class WriterMarks {
    private static final String PREFIX = "latchwork.1.";
    private static final Pattern MARK =
            Pattern.compile(Pattern.quote(PREFIX) + "([0-9]{1,18})\\.([0-9]{1,18})\\.([0-9a-f]+)");

    private final Path path;
    private final Object identity;
    private final String fileHash;
    private final String own;
    private final UserDefinedFileAttributeView attributes;
    private boolean added;

    WriterMarks(Path path, Object identity) {
        this.path = path;
        this.identity = identity;
        fileHash = Integer.toHexString(identity.toString().hashCode());
        ProcessHandle self = ProcessHandle.current();
        own = PREFIX + self.pid() + "." + startOf(self.info()) + "." + fileHash;
        attributes = Files.getFileAttributeView(path, UserDefinedFileAttributeView.class);
    }

    /** Returns the id of another process whose mark is live. */
    OptionalLong otherWriter() throws IOException {
        for (String name : names()) {
            Matcher mark = MARK.matcher(name);
            if (mark.matches() && isLiveElsewhere(mark)) {
                return OptionalLong.of(Long.parseLong(mark.group(1)));
            }
        }
        return OptionalLong.empty();
    }

    /** Adds the mark of this process, which must have the file open. */
    void add() throws IOException {
        if (attributes != null && !names().contains(own)) {
            added = true;
            try {
                attributes.write(own, ByteBuffer.allocate(0));
            } catch (FileSystemException e) {
                throwUnlessUnsupported(e);
            }
        }
    }

    /** Takes back what {@link #add} added, if it can. A mark that stays dies when the file is closed. */
    void withdraw() {
        if (added) {
            remove(own);
            added = false;
        }
    }

    /** Returns the marks that mean nothing. */
    List<String> stale() throws IOException {
        List<String> stale = new ArrayList<>();
        for (String name : names()) {
            Matcher mark = MARK.matcher(name);
            if (mark.matches() && !name.equals(own) && !isLiveElsewhere(mark)) {
                stale.add(name);
            }
        }
        return stale;
    }

    void remove(String name) {
        try {
            attributes.delete(name);
        } catch (IOException ignored) {
            // The mark or the file has gone already, or else the next writer removes it.
        }
    }

    private List<String> names() throws IOException {
        try {
            return attributes == null ? List.of() : attributes.list();
        } catch (FileSystemException e) {
            throwUnlessUnsupported(e);
            return List.of();
        }
    }

    private void throwUnlessUnsupported(FileSystemException e) throws IOException {
        if (Files.getFileStore(path).supportsFileAttributeView(UserDefinedFileAttributeView.class)) {
            throw e;
        }
    }

    private boolean isLiveElsewhere(Matcher mark) throws IOException {
        long pid = Long.parseLong(mark.group(1));
        if (pid == ProcessHandle.current().pid() || !mark.group(3).equals(fileHash)) {
            return false;
        }
        // Linux shows a process's open files to its own user. That answer is exact, whatever the clock has done.
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc", mark.group(1), "fd"))) {
            for (Path descriptor : descriptors) {
                if (isThisFile(descriptor)) {
                    return true;
                }
            }
            return false;
        } catch (NoSuchFileException | AccessDeniedException | DirectoryIteratorException notShown) {
            // A reused id has another start, and a process that has died but was not yet reaped has no command line.
            return ProcessHandle.of(pid)
                    .map(ProcessHandle::info)
                    .filter(info -> info.commandLine().isPresent() && startOf(info) == Long.parseLong(mark.group(2)))
                    .isPresent();
        }
    }

    private boolean isThisFile(Path descriptor) throws IOException {
        try {
            return identity.equals(FileGuard.identityOf(descriptor));
        } catch (AccessDeniedException e) {
            throw e;
        } catch (FileSystemException closedMeanwhile) {
            return false;
        }
    }

    private static long startOf(ProcessHandle.Info process) {
        return process.startInstant().map(Instant::toEpochMilli).orElse(0L);
    }
}
