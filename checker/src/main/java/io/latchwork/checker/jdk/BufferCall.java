package io.latchwork.checker.jdk;

import io.latchwork.checker.program.ValueType;
import io.latchwork.checker.runtime.ForeignCalls;
import io.latchwork.checker.runtime.Hooks;
import io.latchwork.checker.runtime.Ranges;
import io.latchwork.checker.runtime.Strand;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One call of the real JDK that uses buffers, and the accesses that it makes to their contents. */
public final class BufferCall {
    private static final Map<String, ValueType> TYPES = Map.of(
            "Char",
            ValueType.CHAR,
            "Short",
            ValueType.SHORT,
            "Int",
            ValueType.INT,
            "Long",
            ValueType.LONG,
            "Float",
            ValueType.FLOAT,
            "Double",
            ValueType.DOUBLE);
    private static final Set<String> TRANSFERRING = Stream.concat(Stream.of(""), TYPES.keySet().stream())
            .flatMap(type -> Stream.of("get" + type, "put" + type))
            .collect(Collectors.toSet());
    private static final Set<String> LOOKING = Set.of("hasRemaining", "remaining", "capacity");
    private static final Set<String> MOVING = Set.of("flip", "clear", "rewind", "mark", "reset");
    private static final Set<String> MOVING_IF_GIVEN = Set.of("position", "limit", "order");
    private static final Set<String> COMPARING = Set.of("equals", "compareTo", "mismatch");

    private final @Nullable Object receiver;
    private final @Nullable Object[] arguments;
    private final String method;
    private final List<Runnable> afterwards = new ArrayList<>();
    private Buffers.@Nullable Window windowOfResult;

    private BufferCall(@Nullable Object receiver, @Nullable Object[] arguments, String method) {
        this.receiver = receiver;
        this.arguments = arguments;
        this.method = method;
    }

    /** Returns what to give to {@link #end}. The receiver is null for a static method. */
    public static Object begin(@Nullable Object receiver, @Nullable Object[] arguments, String method) {
        BufferCall call = new BufferCall(receiver, arguments, method);
        if (receiver instanceof Buffer buffer) {
            call.beginOn(buffer);
        } else if (RealObjects.runsRealCode(receiver)) {
            call.beginWithBuffers();
        }
        return call;
    }

    /** Unless the call has thrown, in which case it has written nothing. */
    public static void end(@Nullable Object result, Object begun) {
        BufferCall call = (BufferCall) begun;
        call.afterwards.forEach(Runnable::run);
        if (result instanceof Buffer made && RealObjects.runsRealCode(call.receiver) && ForeignCalls.adopt(made)) {
            RealObjects.constructed(made);
            if (call.windowOfResult != null) {
                ForeignCalls.setNote(made, call.windowOfResult);
            } else if (call.method.equals("allocate")) {
                Hooks.created(made.array());
            } else if (!call.method.equals("wrap") && made.hasArray()) {
                LentArrays.made(made.array(), null, null);
            }
        }
        RealObjects.returned(result);
    }

    private void beginOn(Buffer buffer) {
        if (TRANSFERRING.contains(method)) {
            transfer(buffer, method.startsWith("put"));
            return;
        }
        if (LOOKING.contains(method)) {
            RealObjects.use(buffer, false);
            return;
        }
        boolean appends = method.equals("append");
        boolean compacts = method.equals("compact");
        RealObjects.use(
                buffer,
                appends
                        || compacts
                        || MOVING.contains(method)
                        || (MOVING_IF_GIVEN.contains(method) && arguments.length > 0));
        if (appends) {
            RealObjects.use(arguments[0], false);
            mayFill(buffer);
        } else if (compacts) {
            Buffers.readRemaining(buffer);
            willWrite(buffer, 0, buffer.remaining());
        } else if (COMPARING.contains(method) && arguments[0] instanceof Buffer other) {
            Buffers.readRemaining(buffer);
            Buffers.readRemaining(other);
        } else if (method.equals("hashCode")
                || (buffer instanceof CharBuffer && method.matches("toString|chars|charAt"))) {
            Buffers.readRemaining(buffer);
        } else if (method.matches("slice|duplicate|subSequence|as\\w+Buffer")) {
            windowOfResult = view(buffer);
        } else if (method.matches("align.*|read|getChars")) {
            throw Strand.current().unsupported("java.nio.Buffer." + method);
        }
    }

    private Buffers.Window view(Buffer buffer) {
        Buffers.Window whole = Buffers.windowOf(buffer);
        ValueType type = TYPES.get(method.replaceAll("^as|Buffer$", ""));
        int first = type != null
                ? buffer.position()
                : !method.equals("slice") ? 0 : arguments.length == 0 ? buffer.position() : number(0);
        return new Buffers.Window(
                whole.array(), whole.indexOf(first), type != null ? type.bytes() : whole.scale(), whole.isDirect());
    }

    /** An index comes first if there is one, then the value or the other side, and then perhaps a part of that. */
    private void transfer(Buffer buffer, boolean puts) {
        boolean isAbsolute = arguments.length > (puts ? 1 : 0) && arguments[0] instanceof Integer;
        RealObjects.use(buffer, !isAbsolute);
        int at = isAbsolute ? 1 : 0;
        Object other = at < arguments.length ? arguments[at] : null;
        boolean isPart = arguments.length == at + 3;
        int from = isPart ? number(at + 1) : 0;
        int count = TYPES.getOrDefault(method.substring("get".length()), ValueType.BYTE)
                .bytes();
        if (other instanceof Buffer source) {
            RealObjects.use(source, !isPart);
            count = isPart ? number(at + 2) : source.remaining();
            Buffers.read(source, isPart ? from : source.position(), count);
        } else if (other instanceof String text) {
            count = isPart ? number(at + 2) - from : text.length();
        } else if (other != null && other.getClass().isArray()) {
            count = isPart ? number(at + 2) : Array.getLength(other);
            if (puts) {
                Ranges.read(other, from, from + count);
            }
        }
        int first = isAbsolute ? number(0) : buffer.position();
        if (puts) {
            willWrite(buffer, first, count);
            return;
        }
        Buffers.read(buffer, first, count);
        if (other != null) {
            int filled = count;
            willWrite(other, from, count, () -> filled);
        }
    }

    /** A coder fills its second buffer, and whatever else takes a buffer consumes it. */
    private void beginWithBuffers() {
        RealObjects.use(receiver, true);
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i] instanceof Buffer buffer) {
                RealObjects.use(buffer, true);
                if (i > 0 || method.equals("flush") || method.equals("read")) {
                    mayFill(buffer);
                } else {
                    Buffers.readRemaining(buffer);
                }
            } else if (arguments[i] instanceof CharSequence text && RealObjects.canChange(text)) {
                throw Strand.current().unsupported("a buffer that wraps a text which can change");
            }
        }
    }

    private void mayFill(Buffer buffer) {
        Buffers.Window window = Buffers.windowOf(buffer);
        int first = buffer.position();
        willWrite(
                window.array(),
                window.indexOf(first),
                buffer.remaining() * window.scale(),
                () -> (buffer.position() - first) * window.scale());
    }

    private void willWrite(Buffer buffer, int first, int count) {
        Buffers.Window window = Buffers.windowOf(buffer);
        willWrite(window.array(), window.indexOf(first), count * window.scale(), () -> count * window.scale());
    }

    private void willWrite(Object array, int from, int atMost, IntSupplier written) {
        if (from >= 0 && atMost >= 0 && atMost <= Array.getLength(array) - from) { // or else the call throws
            Object before = Ranges.copy(array, from, from + atMost);
            afterwards.add(() -> Ranges.overwritten(array, from, before, written.getAsInt()));
        }
    }

    private int number(int argument) {
        return (int) ValueType.toLong(arguments[argument]);
    }
}
