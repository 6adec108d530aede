package io.latchwork.checker.jdk;

import io.latchwork.checker.program.CheckedField;
import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.runtime.Cell;
import io.latchwork.checker.runtime.ForeignCalls;
import io.latchwork.checker.runtime.Heap;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Ranges;
import io.latchwork.checker.runtime.Strand;
import io.latchwork.checker.runtime.ThreadControl;
import io.latchwork.checker.runtime.VirtualTime;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's internal {@code Unsafe}, on which the copy of {@code sun.misc.Unsafe} is built too. Arrays are laid out as on
 * a 64-bit JVM. A field's offset is only a token for the field, and memory outside the heap is an array of bytes.
 */
public final class UnsafeCalls {
    private static final String UNSAFE = "jdk.internal.misc.Unsafe.";
    private static final Pattern TYPE_IN_NAME =
            Pattern.compile("Reference|Int|Long|Boolean|Byte|Short|Char|Float|Double");
    private static final Object INSTANCE = new Object();
    private static final int ARRAY_BASE = 16;
    private static final int PAGE_SIZE = 4_096;
    private static final int MAX_ALLOCATION = 1 << 26;

    /** Tokens are this far apart, so that arithmetic on one does not reach another field unnoticed. */
    private static final int FIELD_SPACING = 1 << 10;

    /** The fields of a real buffer by which libraries get at its bytes. Any other field of the real JDK is refused. */
    private static final List<String> BUFFER_FIELDS = List.of("address", "hb", "offset");

    /** The static fields of {@code java.nio.Bits} from which libraries learn about the machine. */
    private static final List<String> MACHINE_FIELDS = List.of("UNALIGNED", "MAX_MEMORY");

    private static final long MACHINE_TOKEN = FIELD_SPACING / 2;

    /** Where some bytes begin. */
    @SuppressWarnings("ArrayRecordComponent") // it is never compared
    private record Place(byte[] array, int index) {}

    private UnsafeCalls() {}

    /** What {@link VarHandle} calls this method of {@code Unsafe}. */
    public static String nameOnHandles(String unsafeName) {
        return TYPE_IN_NAME.matcher(unsafeName).replaceFirst("").replaceFirst("^put", "set");
    }

    /** {@code descriptor} is the first character of that of the value's type. */
    public static @Nullable Object access(
            @Nullable Object unsafe, @Nullable Object[] arguments, String name, char descriptor) {
        Strand strand = Strand.current();
        ValueType type = ValueType.of(descriptor);
        boolean hasHolder = arguments.length - Atomics.operands(name) == 2;
        Object holder = hasHolder ? arguments[0] : null;
        long offset = ValueType.toLong(arguments[hasHolder ? 1 : 0]);
        if (holder == null || holder instanceof byte[]) {
            Place place = place(holder, offset, type.bytes());
            return ByteAccesses.access(place.array, place.index, type, ByteOrder.LITTLE_ENDIAN, arguments, name);
        }
        if (holder instanceof ByteBuffer buffer && name.equals("get") && offset / Long.BYTES < BUFFER_FIELDS.size()) {
            return Buffers.internalField(buffer, BUFFER_FIELDS.get((int) offset / Long.BYTES));
        }
        if (holder instanceof Class<?> && offset >= MACHINE_TOKEN && offset < FIELD_SPACING && name.startsWith("get")) {
            return offset == MACHINE_TOKEN ? (Object) true : (Object) SystemCalls.memory(Runtime.getRuntime());
        }
        Cell cell = holder.getClass().isArray() ? element(strand, holder, offset) : field(strand, holder, offset);
        if (cell.type() != type) {
            throw strand.unsupported("an access through Unsafe to " + cell.kind() + " as another type");
        }
        return Atomics.on(cell, arguments, name);
    }

    /** Stands in for reading one of its static fields. */
    public static Object constant(String name) {
        if (name.endsWith("_INDEX_SCALE")) {
            String type = name.substring("ARRAY_".length(), name.indexOf("_INDEX"));
            return (type.equals("OBJECT") ? ValueType.REFERENCE : ValueType.valueOf(type)).bytes();
        }
        return name.endsWith("_BASE_OFFSET") ? ARRAY_BASE : name.equals("ADDRESS_SIZE") ? Long.BYTES : -1;
    }

    @Replaces(UNSAFE + "getUnsafe")
    public static Object instance() {
        return INSTANCE;
    }

    @Replaces(UNSAFE + "objectFieldOffset")
    public static long offset(@Nullable Object unsafe, Class<?> owner, String name) {
        CheckedField field = Strand.current().program().field(owner, name);
        if (field != null) {
            return (field.id() + 1L) * FIELD_SPACING;
        }
        if (owner.getName().equals("java.nio.Bits") && MACHINE_FIELDS.contains(name)) {
            return MACHINE_TOKEN + MACHINE_FIELDS.indexOf(name);
        }
        boolean isOfBuffer = Buffer.class.isAssignableFrom(owner) && BUFFER_FIELDS.contains(name);
        return (long) Long.BYTES * (isOfBuffer ? BUFFER_FIELDS.indexOf(name) : BUFFER_FIELDS.size());
    }

    @Replaces({UNSAFE + "objectFieldOffset", UNSAFE + "staticFieldOffset"})
    public static long offset(@Nullable Object unsafe, Field field) {
        return offset(unsafe, field.getDeclaringClass(), field.getName());
    }

    @Replaces(UNSAFE + "staticFieldBase")
    public static Object staticBase(@Nullable Object unsafe, Field field) {
        return field.getDeclaringClass();
    }

    /** An int on JDK 17 and a long on 25. */
    @Replaces(UNSAFE + "arrayBaseOffset")
    public static Object arrayBase(@Nullable Object unsafe, Class<?> arrayType) {
        return ARRAY_BASE;
    }

    @Replaces(UNSAFE + "arrayIndexScale")
    public static int arrayScale(@Nullable Object unsafe, Class<?> arrayType) {
        return ValueType.of(arrayType.getName().charAt(1)).bytes();
    }

    @Replaces(UNSAFE + "addressSize")
    public static int addressSize(@Nullable Object unsafe) {
        return Long.BYTES;
    }

    @Replaces(UNSAFE + "pageSize")
    public static int pageSize(@Nullable Object unsafe) {
        return PAGE_SIZE;
    }

    @Replaces(UNSAFE + "park")
    public static void park(@Nullable Object unsafe, boolean absolute, long time) {
        ThreadControl.current().park(null, absolute ? Timeouts.until(time) : time == 0 ? VirtualTime.FOREVER : time);
    }

    @Replaces(UNSAFE + "unpark")
    public static void unpark(@Nullable Object unsafe, @Nullable Object thread) {
        ModelLockSupport.unpark((ModelThread) thread);
    }

    @Replaces(UNSAFE + "throwException")
    @SuppressWarnings("DoNotCallSuggester") // only rewritten code calls it
    public static void raise(@Nullable Object unsafe, Throwable thrown) throws Throwable {
        throw thrown;
    }

    @Replaces(UNSAFE + "ensureClassInitialized")
    public static void initialize(@Nullable Object unsafe, Class<?> type) {
        LoaderCalls.initialized(type);
    }

    @Replaces(UNSAFE + "allocateMemory")
    public static long allocate(@Nullable Object unsafe, long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("a negative size: " + bytes);
        }
        if (bytes > MAX_ALLOCATION) {
            throw Strand.current().unsupported("a block of more than " + MAX_ALLOCATION + " bytes outside the heap");
        }
        byte[] memory = new byte[(int) bytes];
        Hooks.created(memory);
        return bytes == 0 ? 0 : ForeignCalls.addressOf(memory);
    }

    @Replaces(UNSAFE + "reallocateMemory")
    public static long reallocate(@Nullable Object unsafe, long address, long bytes) {
        long moved = allocate(unsafe, bytes);
        if (address != 0 && moved != 0) {
            copy(unsafe, address, moved, Math.min(bytes, place(null, address, 0).array.length));
        }
        return moved;
    }

    @Replaces(UNSAFE + "freeMemory")
    public static void free(@Nullable Object unsafe, long address) {}

    @Replaces(UNSAFE + "invokeCleaner")
    public static void free(@Nullable Object unsafe, ByteBuffer buffer) {}

    @Replaces(UNSAFE + "setMemory")
    public static void fill(@Nullable Object unsafe, long address, long bytes, byte value) {
        fill(unsafe, null, address, bytes, value);
    }

    @Replaces(UNSAFE + "setMemory")
    public static void fill(@Nullable Object unsafe, @Nullable Object holder, long offset, long bytes, byte value) {
        Place place = place(holder, offset, bytes);
        byte[] values = new byte[(int) bytes];
        Arrays.fill(values, value);
        Ranges.write(place.array, place.index, values, values.length);
    }

    @Replaces(UNSAFE + "copyMemory")
    public static void copy(@Nullable Object unsafe, long from, long to, long bytes) {
        copy(unsafe, null, from, null, to, bytes);
    }

    @Replaces(UNSAFE + "copyMemory")
    public static void copy(
            @Nullable Object unsafe,
            @Nullable Object fromHolder,
            long from,
            @Nullable Object toHolder,
            long to,
            long bytes) {
        if (bytes != 0) {
            Place source = place(fromHolder, from, bytes);
            Place target = place(toHolder, to, bytes);
            ForeignCalls.copyArray(source.array, source.index, target.array, target.index, (int) bytes);
        }
    }

    private static Place place(@Nullable Object holder, long offset, long bytes) {
        Object array = holder == null ? ForeignCalls.memoryAt(offset) : holder;
        if (array == null) {
            throw new IndexOutOfBoundsException("Unsafe was given an address that was never allocated");
        }
        if (!(array instanceof byte[] memory)) {
            throw Strand.current().unsupported("copying or filling anything but bytes through Unsafe");
        }
        return new Place(memory, (int)
                Objects.checkFromIndexSize(holder == null ? (int) offset : offset - ARRAY_BASE, bytes, memory.length));
    }

    private static Cell element(Strand strand, Object array, long offset) {
        int scale = ValueType.ofElements(array).bytes();
        if (offset % scale != 0) {
            throw strand.unsupported("an access through Unsafe to part of an array's element");
        }
        return Heap.element(
                strand, array, (int) Objects.checkIndex((offset - ARRAY_BASE) / scale, (long) Array.getLength(array)));
    }

    private static Cell field(Strand strand, Object holder, long offset) {
        if (offset < FIELD_SPACING || offset % FIELD_SPACING != 0) {
            throw strand.unsupported("an access through Unsafe to " + Texts.className(holder.getClass())
                    + ", at an offset that is not that of a checked field");
        }
        CheckedField field = strand.program().fields().get((int) (offset / FIELD_SPACING) - 1);
        return Heap.field(strand, field.isStatic() ? null : holder, field);
    }
}
