package io.latchwork.checker.jdk.files;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Stands in for {@link java.io.RandomAccessFile}. Each call that writes is one write to the file. */
public class ModelRandomAccessFile implements DataInput, DataOutput, Closeable {
    private interface Encoding {
        void writeTo(DataOutput bytes) throws IOException;
    }

    private final OpenFile file;

    public ModelRandomAccessFile(String name, String mode) throws FileNotFoundException {
        this(new ModelFile(name), mode);
    }

    public ModelRandomAccessFile(ModelFile name, String mode) throws FileNotFoundException {
        file = switch (mode) {
            case "r" -> OpenFile.openStream(name, READ);
            case "rw" -> OpenFile.openStream(name, READ, WRITE, CREATE);
            case "rws", "rwd" -> OpenFile.openStream(name, READ, WRITE, CREATE, SYNC);
            default -> throw new IllegalArgumentException("Illegal mode \"" + mode + "\"");
        };
    }

    public final ModelFileDescriptor getFD() {
        return new ModelFileDescriptor(file);
    }

    public final ModelFileChannel getChannel() {
        return new ModelFileChannel(file, Memory.CHECKED);
    }

    public long getFilePointer() throws IOException {
        return file.ifOpen().position();
    }

    public void seek(long position) throws IOException {
        if (position < 0) {
            throw new IOException("Negative seek offset");
        }
        file.ifOpen().seek(position);
    }

    public long length() throws IOException {
        return file.ifOpen().size();
    }

    public void setLength(long length) throws IOException {
        if (length < 0) {
            throw new IOException("Invalid argument");
        }
        file.ifOpen().resize(length, true);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    public int read() throws IOException {
        return input(Memory.PRIVATE).read();
    }

    public int read(byte[] array) throws IOException {
        return input(Memory.CHECKED).read(array);
    }

    public int read(byte[] array, int offset, int length) throws IOException {
        return input(Memory.CHECKED).read(array, offset, length);
    }

    @Override
    public final void readFully(byte[] array) throws IOException {
        input(Memory.CHECKED).readFully(array);
    }

    @Override
    public final void readFully(byte[] array, int offset, int length) throws IOException {
        input(Memory.CHECKED).readFully(array, offset, length);
    }

    @Override
    public int skipBytes(int count) throws IOException {
        if (count <= 0) {
            return 0;
        }
        long from = getFilePointer();
        long to = Math.min(from + count, length());
        seek(to);
        return (int) (to - from);
    }

    @Override
    public final @Nullable String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        int next = read();
        for (; next >= 0 && next != '\n' && next != '\r'; next = read()) {
            line.append((char) next);
        }
        long afterReturn = getFilePointer();
        if (next == '\r' && read() != '\n') {
            seek(afterReturn);
        }
        return next < 0 && line.isEmpty() ? null : line.toString();
    }

    @Override
    public final boolean readBoolean() throws IOException {
        return input(Memory.PRIVATE).readBoolean();
    }

    @Override
    public final byte readByte() throws IOException {
        return input(Memory.PRIVATE).readByte();
    }

    @Override
    public final int readUnsignedByte() throws IOException {
        return input(Memory.PRIVATE).readUnsignedByte();
    }

    @Override
    public final short readShort() throws IOException {
        return input(Memory.PRIVATE).readShort();
    }

    @Override
    public final int readUnsignedShort() throws IOException {
        return input(Memory.PRIVATE).readUnsignedShort();
    }

    @Override
    public final char readChar() throws IOException {
        return input(Memory.PRIVATE).readChar();
    }

    @Override
    public final int readInt() throws IOException {
        return input(Memory.PRIVATE).readInt();
    }

    @Override
    public final long readLong() throws IOException {
        return input(Memory.PRIVATE).readLong();
    }

    @Override
    public final float readFloat() throws IOException {
        return input(Memory.PRIVATE).readFloat();
    }

    @Override
    public final double readDouble() throws IOException {
        return input(Memory.PRIVATE).readDouble();
    }

    @Override
    public final String readUTF() throws IOException {
        return input(Memory.PRIVATE).readUTF();
    }

    @Override
    public void write(int b) throws IOException {
        writeByte(b);
    }

    @Override
    public void write(byte[] array) throws IOException {
        file.ifOpen().writeFully(Memory.CHECKED.load(array, 0, array.length));
    }

    @Override
    public void write(byte[] array, int offset, int length) throws IOException {
        file.ifOpen().writeFully(Memory.CHECKED.load(array, offset, length));
    }

    @Override
    public final void writeBoolean(boolean value) throws IOException {
        encode(bytes -> bytes.writeBoolean(value));
    }

    @Override
    public final void writeByte(int value) throws IOException {
        encode(bytes -> bytes.writeByte(value));
    }

    @Override
    public final void writeShort(int value) throws IOException {
        encode(bytes -> bytes.writeShort(value));
    }

    @Override
    public final void writeChar(int value) throws IOException {
        encode(bytes -> bytes.writeChar(value));
    }

    @Override
    public final void writeInt(int value) throws IOException {
        encode(bytes -> bytes.writeInt(value));
    }

    @Override
    public final void writeLong(long value) throws IOException {
        encode(bytes -> bytes.writeLong(value));
    }

    @Override
    public final void writeFloat(float value) throws IOException {
        encode(bytes -> bytes.writeFloat(value));
    }

    @Override
    public final void writeDouble(double value) throws IOException {
        encode(bytes -> bytes.writeDouble(value));
    }

    @Override
    public final void writeBytes(String value) throws IOException {
        encode(bytes -> bytes.writeBytes(value));
    }

    @Override
    public final void writeChars(String value) throws IOException {
        encode(bytes -> bytes.writeChars(value));
    }

    @Override
    public final void writeUTF(String value) throws IOException {
        encode(bytes -> bytes.writeUTF(value));
    }

    private DataInputStream input(Memory memory) {
        return new DataInputStream(new ModelFileInputStream(file, memory));
    }

    private void encode(Encoding encoding) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        encoding.writeTo(new DataOutputStream(bytes));
        file.ifOpen().writeFully(bytes.toByteArray());
    }
}
