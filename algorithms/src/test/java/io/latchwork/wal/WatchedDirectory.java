package io.latchwork.wal;

import io.latchwork.testing.Background;
import java.io.IOException;
import java.nio.file.AccessMode;
import java.nio.file.Path;

/** Gives the tests of other packages a directory called {@code log} on a {@link WatchedDisk}. */
public final class WatchedDirectory {
    private final WatchedDisk disk;

    public WatchedDirectory(Path scratch) throws IOException {
        disk = new WatchedDisk(scratch);
    }

    public Path watched() {
        return disk.directory;
    }

    public Path real() {
        return disk.real;
    }

    /** Runs a step at the next call of this name, in place of any step that is still waiting. */
    public void at(String call, Background.Action step) {
        disk.at(call, seen -> step.run());
    }

    public void failAt(String call) {
        disk.failAt(call);
    }

    public void denyInParent(AccessMode mode) {
        disk.deniedInParent = mode;
    }

    public void assertNothingIsOpen() throws IOException {
        disk.assertNothingIsOpen();
    }
}
