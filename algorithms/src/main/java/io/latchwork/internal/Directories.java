package io.latchwork.internal;

import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** What the JDK lacks for directories. */
public final class Directories {
    private Directories() {}

    /** Makes a directory and its missing parents, and makes their names durable. The path must be absolute. */
    public static void createDurably(Path directory) throws IOException {
        Path parent = directory.getParent();
        if (parent != null && !Files.exists(directory)) {
            if (Files.exists(parent)) {
                syncNameIfOurs(parent.toRealPath()); // an earlier attempt may have got just this far
            } else {
                createDurably(parent);
            }
            Files.createDirectories(directory);
            sync(parent);
        }
    }

    /**
     * Makes a directory's own name durable, since the user or an opening that failed may have just made it. A parent that
     * we may not use is left alone: it can refuse a sync, and someone else has then made the name.
     */
    public static void syncNameIfOurs(Path realDirectory) throws IOException {
        Path parent = realDirectory.getParent();
        if (parent != null && Files.isWritable(parent) && Files.isReadable(parent)) {
            sync(parent);
        }
    }

    /** Makes the names in a directory durable, in a way that an interrupt cannot stop. */
    public static void sync(Path directory) throws IOException {
        try (AsynchronousFileChannel entries = open(directory)) {
            if (entries != null) {
                entries.force(true);
            }
        }
    }

    /** Returns null except on POSIX: only there can a directory be opened, and only there does it need a sync. */
    static @Nullable AsynchronousFileChannel open(Path directory) throws IOException {
        return directory.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? AsynchronousFileChannel.open(directory, StandardOpenOption.READ)
                : null;
    }
}
