package io.latchwork.checker.jdk.files;

import io.latchwork.checker.runtime.Hooks;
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
        for (int i = 0; this == CHECKED && i < length; i++) {
            Hooks.readElement(array, offset + i);
        }
        return Arrays.copyOfRange(array, offset, offset + length);
    }

    void store(byte[] bytes, byte[] array, int offset) {
        for (int i = 0; this == CHECKED && i < bytes.length; i++) {
            Hooks.writeElement(array, offset + i, bytes[i]);
        }
        System.arraycopy(bytes, 0, array, offset, bytes.length);
    }

    int remaining(ByteBuffer buffer) {
        return buffer.remaining();
    }

    /** The bytes that remain, which leaves the position where it is. */
    byte[] peek(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        return bytes;
    }

    void skip(ByteBuffer buffer, int count) {
        buffer.position(buffer.position() + count);
    }

    void put(ByteBuffer buffer, byte[] bytes) {
        buffer.put(bytes);
    }
}
