package io.latchwork.checker.jdk;

import io.latchwork.checker.program.HandleTable;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.Ranges;
import io.latchwork.checker.runtime.Strand;
import io.latchwork.checker.runtime.Words;
import io.latchwork.checker.step.Bits;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ReadOnlyBufferException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An access to several bytes as one number. A plain one is an access to each byte, and an atomic one needs a word. */
final class ByteAccesses {
    private ByteAccesses() {}

    static @Nullable Object throughView(
            HandleTable.ByteView view, Class<?> varType, @Nullable Object[] arguments, String name) {
        ValueType type = ValueType.of(varType.descriptorString().charAt(0));
        int index = (int) ValueType.toLong(arguments[1]);
        Object viewed = Objects.requireNonNull(arguments[0]);
        if (viewed instanceof ByteBuffer buffer) {
            RealObjects.use(buffer, false);
            if (buffer.isReadOnly() && Atomics.operands(name) > 0) {
                throw new ReadOnlyBufferException();
            }
            Buffers.Window window = Buffers.windowOf(buffer);
            index = window.offset() + Objects.checkIndex(index, buffer.limit() - type.bytes() + 1);
            viewed = window.array();
        }
        byte[] array = (byte[]) viewed;
        if (index < 0 || index > array.length - type.bytes()) {
            throw new ArrayIndexOutOfBoundsException(index);
        }
        return access(array, index, type, view.order(), arguments, name);
    }

    /** The last of the arguments are the operands. */
    static @Nullable Object access(
            byte[] array, int index, ValueType type, ByteOrder order, @Nullable Object[] arguments, String name) {
        int width = type.bytes();
        if (name.equals("get")) {
            Ranges.read(array, index, index + width);
            return decode(Words.get(array, index, width), type, order);
        }
        @Nullable
        Object[] operands = Arrays.copyOfRange(arguments, arguments.length - Atomics.operands(name), arguments.length);
        for (int i = 0; i < operands.length; i++) {
            operands[i] = inOrder(Bits.of(type, operands[i]), width, order);
        }
        if (name.equals("set")) {
            byte[] bytes = new byte[width];
            Words.set(bytes, 0, width, ValueType.toLong(operands[0]));
            Ranges.write(array, index, bytes, width);
            return null;
        }
        if (index % width != 0) {
            throw new IllegalStateException("Misaligned access at index: " + index);
        }
        Cell word = Words.at(Strand.current(), array, index, width);
        if (name.startsWith("getAndAdd") && order == ByteOrder.BIG_ENDIAN) {
            return addSwapped(word, type, ValueType.toLong(arguments[arguments.length - 1]));
        }
        Object result = Atomics.on(word, operands, name);
        return result instanceof Number bits ? decode(bits.longValue(), type, order) : result;
    }

    /** As in the JDK, a number whose bytes are swapped is added to in a loop. */
    private static @Nullable Object addSwapped(Cell word, ValueType type, long delta) {
        while (true) {
            long seen = ValueType.toLong(Atomics.on(word, new Object[0], "getVolatile"));
            long sum = inOrder(
                    inOrder(seen, type.bytes(), ByteOrder.BIG_ENDIAN) + delta, type.bytes(), ByteOrder.BIG_ENDIAN);
            if (Objects.equals(Atomics.on(word, new Object[] {seen, sum}, "compareAndSet"), true)) {
                return decode(seen, type, ByteOrder.BIG_ENDIAN);
            }
        }
    }

    private static @Nullable Object decode(long word, ValueType type, ByteOrder order) {
        return Bits.box(type, inOrder(word, type.bytes(), order));
    }

    private static long inOrder(long bits, int width, ByteOrder order) {
        return order == ByteOrder.LITTLE_ENDIAN ? bits : Long.reverseBytes(bits) >> (Long.SIZE - Byte.SIZE * width);
    }
}
