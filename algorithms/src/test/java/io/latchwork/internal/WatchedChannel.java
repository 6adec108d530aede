package io.latchwork.internal;

import io.latchwork.testing.SyncOnlyChannel;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileLock;

/** An open file of {@link WatchedFiles}. It notes a sync, and spares the test the wait for a real one. */
final class WatchedChannel extends SyncOnlyChannel {
    private final WatchedFiles files;
    private final String name;

    WatchedChannel(WatchedFiles files, String name, AsynchronousFileChannel real) {
        super(real);
        this.files = files;
        this.name = name;
        files.openChannels++;
    }

    @Override
    public void force(boolean timestampsToo) throws IOException {
        files.note((timestampsToo ? "sync " : "sync data of ") + name);
    }

    @Override
    public FileLock tryLock(long position, long size, boolean shared) throws IOException {
        files.note((shared ? "share " : "lock ") + name);
        return files.lockedElsewhere ? null : super.tryLock(position, size, shared);
    }

    @Override
    public void close() throws IOException {
        if (isOpen()) {
            super.close();
            files.openChannels--;
            files.note("close " + name);
        }
    }
}
