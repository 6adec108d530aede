package io.latchwork.checker.jdk.files;

import static io.latchwork.checker.jdk.files.ModelFileChannel.forReading;
import static io.latchwork.checker.jdk.files.ModelFileChannel.forWriting;
import static io.latchwork.checker.jdk.files.ModelFileChannel.ifOpen;
import static io.latchwork.checker.jdk.files.ModelFileChannel.notNegative;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousChannel;
import java.nio.channels.CompletionHandler;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Stands in for {@link java.nio.channels.AsynchronousFileChannel}. Each read, write or lock is a {@link PendingCall}. */
public final class ModelAsynchronousFileChannel implements AsynchronousChannel {
    private final OpenFile file;
    private final @Nullable ExecutorService executor;

    private ModelAsynchronousFileChannel(OpenFile file, @Nullable ExecutorService executor) {
        this.file = file;
        this.executor = executor;
    }

    public static ModelAsynchronousFileChannel open(Path path, OpenOption... options) throws IOException {
        return open(path, new HashSet<>(Arrays.asList(options)), null);
    }

    public static ModelAsynchronousFileChannel open(
            Path path,
            Set<? extends OpenOption> options,
            @Nullable ExecutorService executor,
            FileAttribute<?>... attributes)
            throws IOException {
        if (options.contains(StandardOpenOption.APPEND)) {
            throw new UnsupportedOperationException("APPEND not allowed");
        }
        return new ModelAsynchronousFileChannel(OpenFile.open(path, new HashSet<>(options)), executor);
    }

    public Future<Integer> read(ByteBuffer target, long position) {
        return PendingCall.start(executor, reading(target, position));
    }

    public <A> void read(
            ByteBuffer target, long position, A attachment, CompletionHandler<Integer, ? super A> handler) {
        PendingCall.start(executor, reading(target, position), attachment, handler);
    }

    public Future<Integer> write(ByteBuffer source, long position) {
        return PendingCall.start(executor, writing(source, position));
    }

    public <A> void write(
            ByteBuffer source, long position, A attachment, CompletionHandler<Integer, ? super A> handler) {
        PendingCall.start(executor, writing(source, position), attachment, handler);
    }

    public long size() throws IOException {
        return ifOpen(file).size();
    }

    public ModelAsynchronousFileChannel truncate(long size) throws IOException {
        ifOpen(forWriting(file)).resize(notNegative(size), false);
        return this;
    }

    public void force(boolean metadata) throws IOException {
        ifOpen(file).sync();
    }

    public Future<ModelFileLock> lock() {
        return lock(0, Long.MAX_VALUE, false);
    }

    public Future<ModelFileLock> lock(long position, long size, boolean shared) {
        return PendingCall.start(executor, () -> tryLock(position, size, shared));
    }

    public ModelFileLock tryLock() throws IOException {
        return tryLock(0, Long.MAX_VALUE, false);
    }

    public ModelFileLock tryLock(long position, long size, boolean shared) throws IOException {
        return new ModelFileLock(this, ifOpen(file), position, size, shared);
    }

    @Override
    public boolean isOpen() {
        return file.isOpen();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private PendingCall.Work<Integer> reading(ByteBuffer target, long position) {
        notNegative(position);
        forReading(file);
        return () -> ModelFileChannel.read(ifOpen(file), Memory.CHECKED, position, target);
    }

    private PendingCall.Work<Integer> writing(ByteBuffer source, long position) {
        notNegative(position);
        forWriting(file);
        return () -> ModelFileChannel.write(ifOpen(file), Memory.CHECKED, position, source);
    }
}
