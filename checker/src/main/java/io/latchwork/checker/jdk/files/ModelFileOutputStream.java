package io.latchwork.checker.jdk.files;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;

/** Stands in for {@link java.io.FileOutputStream}, and for what {@code Files.newOutputStream} returns. */
public class ModelFileOutputStream extends OutputStream {
    private final OpenFile file;
    private final Memory memory;

    public ModelFileOutputStream(String name) throws FileNotFoundException {
        this(name, false);
    }

    public ModelFileOutputStream(String name, boolean append) throws FileNotFoundException {
        this(new ModelFile(name), append);
    }

    public ModelFileOutputStream(ModelFile file) throws FileNotFoundException {
        this(file, false);
    }

    public ModelFileOutputStream(ModelFile file, boolean append) throws FileNotFoundException {
        this(OpenFile.openStream(file, WRITE, CREATE, append ? APPEND : TRUNCATE_EXISTING), Memory.CHECKED);
    }

    public ModelFileOutputStream(ModelFileDescriptor descriptor) {
        this(descriptor.file, Memory.CHECKED);
    }

    ModelFileOutputStream(OpenFile file, Memory memory) {
        this.file = file;
        this.memory = memory;
    }

    @Override
    public void write(int b) throws IOException {
        file.ifOpen().writeFully(new byte[] {(byte) b});
    }

    @Override
    public void write(byte[] array) throws IOException {
        file.ifOpen().writeFully(memory.load(array, 0, array.length));
    }

    @Override
    public void write(byte[] array, int offset, int length) throws IOException {
        file.ifOpen().writeFully(memory.load(array, offset, length));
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
}
