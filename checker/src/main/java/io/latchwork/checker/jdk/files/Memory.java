package io.latchwork.checker.jdk.files;

import io.latchwork.checker.jdk.Buffers;
import io.latchwork.checker.jdk.RealObjects;
import io.latchwork.checker.runtime.Ranges;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;

/** Moves bytes between the disk and the arrays and buffers that a call is given. */
enum Memory {
    /** They are the scenario's, so each byte is an access that can race. */
    CHECKED,
    /** They are the real JDK's, as inside {@code Files.readString}, and no other thread can see them. */
    PRIVATE;

    byte[] load(byte[] array, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, array.length);
        if (this == CHECKED) {
            Ranges.read(array, offset, offset + length);
        }
        return Arrays.copyOfRange(array, offset, offset + length);
    }

    void store(byte[] bytes, byte[] array, int offset) {
        if (this == CHECKED) {
            Ranges.write(array, offset, bytes, bytes.length);
        } else {
            System.arraycopy(bytes, 0, array, offset, bytes.length);
        }
    }

    /** It counts as a change of the buffer, which the caller goes on to move. */
    int remaining(ByteBuffer buffer) {
        if (this == CHECKED) {
            RealObjects.use(buffer, true);
        }
        return buffer.remaining();
    }

    /** The bytes that remain, which leaves the position where it is. */
    byte[] peek(ByteBuffer buffer) {
        int position = buffer.position();
        byte[] bytes = new byte[remaining(buffer)];
        if (this == CHECKED) {
            bytes = Buffers.take(buffer, bytes.length);
        } else {
            buffer.get(bytes);
        }
        buffer.position(position);
        return bytes;
    }

    void skip(ByteBuffer buffer, int count) {
        buffer.position(buffer.position() + count);
    }

    void put(ByteBuffer buffer, byte[] bytes) {
        if (this == CHECKED) {
            Buffers.give(buffer, bytes);
        } else {
            buffer.put(bytes);
        }
    }
}
