package io.latchwork.checker.jdk;

import io.latchwork.checker.runtime.ForeignCalls;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Ranges;
import io.latchwork.checker.runtime.Strand;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The buffers of {@code java.nio} stay real. A buffer's position and limit are one plain variable, and its contents are
 * the elements of an array, which is how buffers that share contents can race. A direct buffer is one on the heap that
 * says that it is direct.
 */
public final class Buffers {
    private static final Pattern BUFFER = Pattern.compile("java/nio/\\w*Buffer\\b");

    /**
     * Where a buffer's contents are.
     *
     * @param offset the index in the array of the buffer's first item
     * @param scale how many elements of the array make one item
     */
    record Window(Object array, int offset, int scale, boolean isDirect) {
        int indexOf(int item) {
            return offset + item * scale;
        }
    }

    private Buffers() {}

    /** Whether a method of the real JDK is a buffer's, or takes or returns one. */
    public static boolean isUsedBy(String owner, String descriptor) {
        return BUFFER.matcher(owner + " " + descriptor).find();
    }

    @Replaces("java.nio.ByteBuffer.allocateDirect")
    public static ByteBuffer allocateDirect(int capacity) {
        ByteBuffer buffer = ByteBuffer.allocate(capacity);
        Hooks.created(buffer.array());
        RealObjects.returned(buffer);
        ForeignCalls.setNote(buffer, new Window(buffer.array(), 0, 1, true));
        return buffer;
    }

    @Replaces({"java.nio.Buffer.isDirect", "java.nio.ByteBuffer.isDirect"})
    public static boolean isDirect(Object buffer) {
        return ForeignCalls.note(buffer) instanceof Window window && window.isDirect;
    }

    @Replaces({"java.nio.Buffer.hasArray", "java.nio.ByteBuffer.hasArray"})
    public static boolean hasArray(Object buffer) {
        return ((Buffer) buffer).hasArray() && !isDirect(buffer);
    }

    @Replaces({"java.nio.Buffer.array", "java.nio.ByteBuffer.array"})
    public static Object array(Object buffer) {
        if (isDirect(buffer)) {
            throw new UnsupportedOperationException();
        }
        return ((Buffer) buffer).array();
    }

    /** For a stand-in: takes the buffer's next bytes, as a relative {@code get} does. */
    public static byte[] take(ByteBuffer buffer, int count) {
        RealObjects.use(buffer, true);
        read(buffer, buffer.position(), count);
        byte[] bytes = new byte[count];
        buffer.get(bytes);
        return bytes;
    }

    /** For a stand-in: adds bytes that no hook knows of, as a relative {@code put} does. */
    public static void give(ByteBuffer buffer, byte[] bytes) {
        if (buffer.isReadOnly()) {
            throw new ReadOnlyBufferException();
        }
        RealObjects.use(buffer, true);
        Window window = windowOf(buffer);
        int first = window.indexOf(buffer.position());
        buffer.position(buffer.position() + bytes.length);
        Ranges.write(window.array, first, bytes, bytes.length);
    }

    static void readRemaining(Buffer buffer) {
        RealObjects.use(buffer, false);
        read(buffer, buffer.position(), buffer.remaining());
    }

    static void read(Buffer buffer, int first, int count) {
        Window window = windowOf(buffer);
        if (first >= 0 && count >= 0 && count <= buffer.limit() - first) { // or else the call throws
            Ranges.read(window.array, window.indexOf(first), window.indexOf(first + count));
        }
    }

    static Window windowOf(Buffer buffer) {
        if (ForeignCalls.note(buffer) instanceof Window window) {
            return window;
        }
        if (buffer.hasArray()) {
            return new Window(buffer.array(), buffer.arrayOffset(), 1, false);
        }
        if (buffer instanceof CharBuffer) {
            return new Window(new char[0], 0, 0, false); // it wraps a text
        }
        throw Strand.current().unsupported("a buffer that the real JDK has made outside the heap");
    }

    /** What {@code Unsafe} would find in a field of the real buffer. */
    static @Nullable Object internalField(ByteBuffer buffer, String name) {
        Window window = windowOf(buffer);
        return switch (name) {
            case "hb" -> window.isDirect ? null : window.array;
            case "offset" -> (Object) (window.isDirect ? 0 : window.offset);
            default -> (Object) (window.isDirect ? ForeignCalls.addressOf((byte[]) window.array) + window.offset : 0);
        };
    }
}
