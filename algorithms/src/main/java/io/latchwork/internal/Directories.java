package io.latchwork.internal;

import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** What the JDK lacks for directories. */
public final class Directories {
    private Directories() {}

    /** Makes the names in a directory durable, in a way that an interrupt cannot stop. */
    public static void sync(Path directory) throws IOException {
        // Only POSIX systems can open a directory, and only they need this.
        if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (AsynchronousFileChannel entries = AsynchronousFileChannel.open(directory, StandardOpenOption.READ)) {
                entries.force(true);
            }
        }
    }
}
