package io.latchwork.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.CompletionHandler;
import java.nio.channels.FileLock;
import java.util.concurrent.Future;

/** An open file of {@link WatchedFiles}. It notes a sync, and spares the test the wait for a real one. */
final class WatchedChannel extends AsynchronousFileChannel {
    private final WatchedFiles files;
    private final String name;
    private final AsynchronousFileChannel real;

    WatchedChannel(WatchedFiles files, String name, AsynchronousFileChannel real) {
        this.files = files;
        this.name = name;
        this.real = real;
        files.openChannels++;
    }

    @Override
    public void force(boolean timestampsToo) throws IOException {
        files.note((timestampsToo ? "sync " : "sync data of ") + name);
    }

    @Override
    public FileLock tryLock(long position, long size, boolean shared) throws IOException {
        files.note((shared ? "share " : "lock ") + name);
        return files.lockedElsewhere ? null : real.tryLock(position, size, shared);
    }

    @Override
    public boolean isOpen() {
        return real.isOpen();
    }

    @Override
    public void close() throws IOException {
        if (real.isOpen()) {
            real.close();
            files.openChannels--;
            files.note("close " + name);
        }
    }

    // spotless:off
    private static UnsupportedOperationException unused() { return new UnsupportedOperationException(); }

    @Override public long size() { throw unused(); }
    @Override public AsynchronousFileChannel truncate(long size) { throw unused(); }
    @Override public Future<FileLock> lock(long at, long size, boolean shared) { throw unused(); }
    @Override public Future<Integer> read(ByteBuffer bytes, long at) { throw unused(); }
    @Override public Future<Integer> write(ByteBuffer bytes, long at) { throw unused(); }
    @Override public <A> void lock(long at, long size, boolean shared, A tag, CompletionHandler<FileLock, ? super A> then) { throw unused(); }
    @Override public <A> void read(ByteBuffer bytes, long at, A tag, CompletionHandler<Integer, ? super A> then) { throw unused(); }
    @Override public <A> void write(ByteBuffer bytes, long at, A tag, CompletionHandler<Integer, ? super A> then) { throw unused(); }
    // spotless:on
}
