package io.latchwork.checker.jdk.files;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.StandardOpenOption;
import java.util.Objects;

/** Stands in for {@link java.io.FileInputStream}, and for what {@code Files.newInputStream} returns. */
public class ModelFileInputStream extends InputStream {
    private final OpenFile file;
    private final Memory memory;

    public ModelFileInputStream(String name) throws FileNotFoundException {
        this(new ModelFile(name));
    }

    public ModelFileInputStream(ModelFile file) throws FileNotFoundException {
        this(OpenFile.openStream(file, StandardOpenOption.READ), Memory.CHECKED);
    }

    public ModelFileInputStream(ModelFileDescriptor descriptor) {
        this(descriptor.file, Memory.CHECKED);
    }

    ModelFileInputStream(OpenFile file, Memory memory) {
        this.file = file;
        this.memory = memory;
    }

    @Override
    public int read() throws IOException {
        byte[] bytes = file.ifOpen().read(OpenFile.HERE, 1);
        return bytes.length == 0 ? -1 : bytes[0] & 0xFF;
    }

    @Override
    public int read(byte[] array) throws IOException {
        return readInto(array, 0, array.length);
    }

    @Override
    public int read(byte[] array, int offset, int length) throws IOException {
        return readInto(array, offset, length);
    }

    @Override
    public long skip(long count) throws IOException {
        long target = file.ifOpen().position() + count;
        if (target < 0) {
            throw new IOException("Invalid argument");
        }
        file.seek(target);
        return count;
    }

    @Override
    public int available() throws IOException {
        return (int) Math.max(0, Math.min(file.ifOpen().size() - file.position(), Integer.MAX_VALUE));
    }

    public final ModelFileDescriptor getFD() {
        return new ModelFileDescriptor(file);
    }

    public ModelFileChannel getChannel() {
        return new ModelFileChannel(file, memory);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private int readInto(byte[] array, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, array.length);
        if (length == 0) {
            return 0;
        }
        byte[] bytes = file.ifOpen().read(OpenFile.HERE, length);
        memory.store(bytes, array, offset);
        return bytes.length == 0 ? -1 : bytes.length;
    }
}
