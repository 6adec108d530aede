package io.latchwork.testing;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.CompletionHandler;
import java.nio.channels.FileLock;
import java.util.concurrent.Future;

/** Stands in front of a real channel, which the library uses only to sync, to lock and to close. */
public abstract class SyncOnlyChannel extends AsynchronousFileChannel {
    private final AsynchronousFileChannel real;

    protected SyncOnlyChannel(AsynchronousFileChannel real) {
        this.real = real;
    }

    @Override
    public FileLock tryLock(long position, long size, boolean shared) throws IOException {
        return real.tryLock(position, size, shared);
    }

    @Override
    public boolean isOpen() {
        return real.isOpen();
    }

    @Override
    public void close() throws IOException {
        real.close();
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
