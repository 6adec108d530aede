package io.latchwork.checker.jdk.files;

import io.latchwork.checker.runtime.Strand;
import io.latchwork.checker.runtime.ThreadControl;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channel;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.GatheringByteChannel;
import java.nio.channels.InterruptibleChannel;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.ScatteringByteChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** Stands in for {@link java.nio.channels.FileChannel}, but for {@code map}. An interrupt closes it, as in the JDK. */
public final class ModelFileChannel
        implements SeekableByteChannel, GatheringByteChannel, ScatteringByteChannel, InterruptibleChannel {
    private static final int MAX_TRANSFER = 1 << 20;

    private final OpenFile file;
    private final Memory memory;

    ModelFileChannel(OpenFile file, Memory memory) {
        this.file = file;
        this.memory = memory;
    }

    public static ModelFileChannel open(Path path, OpenOption... options) throws IOException {
        return open(path, new HashSet<>(Arrays.asList(options)));
    }

    public static ModelFileChannel open(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        return new ModelFileChannel(OpenFile.open(path, new HashSet<>(options)), Memory.CHECKED);
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        return (int) readInto(OpenFile.HERE, target);
    }

    public int read(ByteBuffer target, long position) throws IOException {
        return (int) readInto(notNegative(position), target);
    }

    @Override
    public long read(ByteBuffer[] targets) throws IOException {
        return readInto(OpenFile.HERE, targets);
    }

    @Override
    public long read(ByteBuffer[] targets, int offset, int length) throws IOException {
        return read(part(targets, offset, length));
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        return writeFrom(OpenFile.HERE, source);
    }

    public int write(ByteBuffer source, long position) throws IOException {
        return writeFrom(notNegative(position), source);
    }

    @Override
    public long write(ByteBuffer[] sources) throws IOException {
        return writeFrom(OpenFile.HERE, sources);
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length) throws IOException {
        return write(part(sources, offset, length));
    }

    @Override
    public long position() throws IOException {
        return begin().position();
    }

    @Override
    public ModelFileChannel position(long position) throws IOException {
        begin().seek(notNegative(position));
        return this;
    }

    @Override
    public long size() throws IOException {
        return begin().size();
    }

    @Override
    public ModelFileChannel truncate(long size) throws IOException {
        forWriting(begin()).resize(notNegative(size), false);
        return this;
    }

    public void force(boolean metadata) throws IOException {
        begin().sync();
    }

    public long transferTo(long position, long count, WritableByteChannel target) throws IOException {
        byte[] bytes =
                forReading(begin()).read(notNegative(position), (int) Math.min(notNegative(count), MAX_TRANSFER));
        return target instanceof ModelFileChannel other
                ? forWriting(other.begin()).write(OpenFile.HERE, bytes)
                : target.write(ByteBuffer.wrap(bytes));
    }

    public long transferFrom(ReadableByteChannel source, long position, long count) throws IOException {
        forWriting(begin());
        ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(notNegative(count), MAX_TRANSFER));
        int read = (source instanceof ModelFileChannel other
                        ? new ModelFileChannel(other.file, Memory.PRIVATE)
                        : source)
                .read(buffer);
        for (buffer.flip(); buffer.hasRemaining(); ) {
            Memory.PRIVATE.skip(
                    buffer, file.write(notNegative(position) + buffer.position(), Memory.PRIVATE.peek(buffer)));
        }
        return Math.max(read, 0);
    }

    public ModelFileLock lock() throws IOException {
        return tryLock();
    }

    public ModelFileLock lock(long position, long size, boolean shared) throws IOException {
        return tryLock(position, size, shared);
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

    /** A stream's channel is made anew for each caller. */
    @Override
    public boolean equals(Object other) {
        return other instanceof ModelFileChannel channel && channel.file == file;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(file.number);
    }

    private long readInto(long at, ByteBuffer... targets) throws IOException {
        return read(forReading(begin()), memory, at, targets);
    }

    private int writeFrom(long at, ByteBuffer... sources) throws IOException {
        return write(forWriting(begin()), memory, at, sources);
    }

    static int read(OpenFile file, Memory memory, long at, ByteBuffer... targets) throws IOException {
        if (Arrays.stream(targets).anyMatch(ByteBuffer::isReadOnly)) {
            throw new IllegalArgumentException("Read-only buffer");
        }
        int room = Arrays.stream(targets).mapToInt(memory::remaining).sum();
        byte[] bytes = file.read(at, room);
        int done = 0;
        for (ByteBuffer target : targets) {
            int count = Math.min(memory.remaining(target), bytes.length - done);
            memory.put(target, Arrays.copyOfRange(bytes, done, done + count));
            done += count;
        }
        return done == 0 && room > 0 ? -1 : done;
    }

    static int write(OpenFile file, Memory memory, long at, ByteBuffer... sources) throws IOException {
        ByteArrayOutputStream gathered = new ByteArrayOutputStream();
        Arrays.stream(sources).map(memory::peek).forEach(gathered::writeBytes);
        int written = file.write(at, gathered.toByteArray());
        int left = written;
        for (ByteBuffer source : sources) {
            int count = Math.min(memory.remaining(source), left);
            memory.skip(source, count);
            left -= count;
        }
        return written;
    }

    private OpenFile begin() throws IOException {
        ifOpen(file);
        if (memory == Memory.CHECKED && ThreadControl.current().isInterrupted()) {
            close();
            throw new ClosedByInterruptException();
        }
        return file;
    }

    static OpenFile fileOf(Channel channel) {
        if (channel instanceof ModelFileChannel ours) {
            return ours.file;
        }
        throw Strand.current().unsupported("a stream on a channel that is not a file's");
    }

    static OpenFile ifOpen(OpenFile file) throws ClosedChannelException {
        if (!file.isOpen()) {
            throw new ClosedChannelException();
        }
        return file;
    }

    static OpenFile forReading(OpenFile file) {
        if (!file.readable) {
            throw new NonReadableChannelException();
        }
        return file;
    }

    static OpenFile forWriting(OpenFile file) {
        if (!file.writable) {
            throw new NonWritableChannelException();
        }
        return file;
    }

    static long notNegative(long number) {
        if (number < 0) {
            throw new IllegalArgumentException("Negative position or size");
        }
        return number;
    }

    private static ByteBuffer[] part(ByteBuffer[] buffers, int offset, int length) {
        return Arrays.copyOfRange(buffers, Objects.checkFromIndexSize(offset, length, buffers.length), offset + length);
    }
}
