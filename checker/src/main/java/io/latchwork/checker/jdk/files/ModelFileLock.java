package io.latchwork.checker.jdk.files;

import java.io.IOException;
import java.nio.channels.Channel;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/** Stands in for {@link java.nio.channels.FileLock}. */
public final class ModelFileLock implements AutoCloseable {
    private final Channel channel;
    private final OpenFile file;
    private final FileLocks.Held range;

    ModelFileLock(Channel channel, OpenFile file, long position, long size, boolean shared) throws IOException {
        this.channel = channel;
        this.file = file;
        this.range = FileLocks.take(file, position, size, shared);
    }

    public @Nullable ModelFileChannel channel() {
        return channel instanceof ModelFileChannel owner ? owner : null;
    }

    public Channel acquiredBy() {
        return channel;
    }

    public long position() {
        return range.position();
    }

    public long size() {
        return range.size();
    }

    public boolean isShared() {
        return range.shared();
    }

    public boolean overlaps(long position, long size) {
        return range.overlaps(position, size);
    }

    public boolean isValid() {
        return FileLocks.isHeld(file, range);
    }

    public void release() throws IOException {
        if (!file.isOpen()) {
            throw new ClosedChannelException();
        }
        FileLocks.release(file, range);
    }

    @Override
    public void close() throws IOException {
        release();
    }

    @Override
    public String toString() {
        return "FileLock[" + position() + ":" + size() + (isShared() ? " shared]" : " exclusive]");
    }
}
