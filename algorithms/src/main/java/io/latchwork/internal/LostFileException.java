package io.latchwork.internal;

import java.nio.file.FileSystemException;
import java.nio.file.Path;

/** Says that a file of a log is no longer what the log left there. */
public final class LostFileException extends FileSystemException {
    private static final long serialVersionUID = 1;

    private final boolean missing;

    private LostFileException(Path file, String reason, boolean missing) {
        super(file.toString(), null, reason);
        this.missing = missing;
    }

    /** Returns one for a name that leads nowhere. The file may only have been moved, and may come back. */
    public static LostFileException missing(Path file, String reason) {
        return new LostFileException(file, reason, true);
    }

    /** Returns one for a file that was shortened, overwritten or replaced. */
    public static LostFileException changed(Path file, String reason) {
        return new LostFileException(file, reason, false);
    }

    public boolean isMissing() {
        return missing;
    }
}
